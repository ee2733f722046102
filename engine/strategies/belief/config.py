"""Every setting of `belief`. To change one, subclass `Belief` with a `config` of your own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar, cast

from catalog.model import Catalog

T = TypeVar("T")
Span = tuple[float, float]


@dataclass(frozen=True)
class BeliefConfig:
    """Utilities and noises are in standard deviations of one person's utilities."""

    # The two accounts
    lapse: float = 0.03
    """The share of answers that are slips of the hand."""
    hunt_odds: float = 0.15
    """The opening odds that a person has one item in mind, and not a taste."""
    wish_hunt_odds: float = 500.0
    """What naming a value or an item multiplies those odds by."""
    tweak_hunt_odds: float = 10.0
    """And "like this, but sweeter", on a feature with no better end."""
    account_switch: float = 0.005
    """The chance, at each answer, that the person changes account. So neither is ever ruled out."""
    credible_share: float = 0.04
    """An account or a crowd with less is not consulted."""
    hunt_caution: float = 3.0
    """Rankings and claims divide the hunt's odds by this: a wrong one costs more than a cycle."""

    # The hunt
    viewpoints: int = 224
    """How many ways to judge likeness it weighs, on all but large catalogs."""
    viewpoint_shares: tuple[float, float, float, float] = (0.3, 0.22, 0.38, 0.1)
    """Those who judge by the catalog's weights exactly, or vaguely; by their own; by a few."""
    exact_noises: tuple[float, ...] = (0.005, 0.05)
    """Softmax temperatures, in standard deviations of the similarity of two random items."""
    vague_noises: tuple[float, ...] = (0.7, 0.35, 0.15, 1.1)
    """The same for vague viewpoints."""
    private_noises: tuple[float, ...] = (0.04, 0.04, 0.12)
    """And for the rest."""
    change_of_mind: float = 0.01
    """The chance, before each answer, that the person now wants another item."""
    pleasing_likeness: float = 1.5
    """How far above the usual similarity an item escapes "none of these"."""

    # The taste
    outlooks: int = 64
    """How many priors it weighs: three buyers to each fan."""
    lead_importance: float = 2.0
    """How much a price or a score usually matters, beside a feature with no better end."""
    directed_importance: float = 1.5
    """The same for any other feature with a better end."""
    category_importance: float = 1.35
    """And for a category: the spread of its values' worths."""
    direction_doubt: float = 0.55
    """The spread of a slope in the usual direction, as a share of its mean."""
    contrary_share: float = 0.2
    """The chance that a buyer has no usual direction for a feature."""
    overturning_slope: float = 0.15
    """How far a slope must go against the usual direction for that to fall."""
    peak: float = 0.4
    """How much a liking for the middle of a range matters, beside its slope."""
    shared_words: float = 0.6
    """How much the words that a category's values share matter, beside the values."""
    buyer_noise: Span = (0.3, 1.0)
    """The range of noise in a buyer's comparison."""
    buyer_quirk: Span = (0.005, 0.1)
    """The range of the share of a buyer's taste that no feature explains."""
    fan_noise: Span = (0.05, 0.3)
    """As for buyers."""
    fan_quirk: Span = (0.6, 0.95)
    """As for buyers."""
    fan_share: float = 0.5
    """The opening share of fans."""
    fan_share_with_directions: float = 0.12
    """The same where some feature, such as a price, has a better end."""
    fan_share_with_score: float = 0.92
    """And where one is a score, which is how lists of films, books and bottles come."""
    fan_score: float = 0.9
    """A fan's slope on the catalog's score."""
    fan_price: float = 0.15
    """And on the price, which a fan takes as a sign of quality."""
    family_share: float = 0.25
    """How much of a quirk is shared with items whose names start alike."""
    sorting_noise: float = 0.02
    """The noise of a comparison in a list with no features."""

    # What is said besides picks
    situation_pull: float = 1.0
    """The utility, and the log odds, of suiting one condition."""
    wish_pull: float = 0.8
    """The most utility that meeting a wish adds."""
    end_pull: float = 0.8
    """What a wish for low or high adds to a slope."""
    other_occasion: float = 0.8
    """The added noise of an answer from another session or situation."""
    rating_noise: float = 0.4
    """The added noise of stars, each of which is one standard deviation."""
    generosity: float = 0.5
    """How much people differ in their stars."""
    tie_noise: float = 0.15
    """How far apart two items may be that are called equal."""

    # The crowd
    most_followers: float = 0.97
    """The opening share of people who are like a large crowd that agrees."""
    deference_doubt: float = 0.2
    """How much they differ in following it."""

    # What to show
    people: int = 512
    """People drawn from the taste, a multiple of 16."""
    contenders: int = 320
    """The most promising items, among which each of them has a best one."""
    optimism: float = 3.0
    """An item's promise is its expected utility, plus this many standard deviations."""
    likeliest_cards: int = 36
    """Candidates for new cards from the top of the posterior."""
    sampled_cards: int = 16
    """And from all over the rest."""
    hit_prize: float = 10.0
    """What showing a hunter their very item is worth, in nats."""
    regret_price: float = 100.0
    """What a regret of 1, for the best of the cards, costs in nats."""
    refocus_reach: float = 1.35
    """Refocusing aims at cards this many times as far apart as refining would show."""
    refocus_pull: float = 10.0
    """What falling wholly short of that costs, in nats."""
    refine_pull: float = 1.0
    """What a card's distance from the pick costs when refining, in nats for the usual distance."""
    hunter_pull: float = 0.055
    """The share of those two pulls that a hunter feels, to whom a wasted card costs a cycle."""
    long_search: int = 10
    """The picks after which items that are beaten outright may be offered to a possible hunter."""
    long_search_hunting: float = 0.1
    """The hunt's share that is then enough."""
    fame_pull: float = 12.0
    """The log odds of the best known item against the least known, for the first cards."""
    worth_asking: float = 0.002
    """Compare mode turns to ordering the rest when no pair would cut the regret by this much."""

    # What to claim
    most_claimed_hunting: float = 0.6
    """The hunt's greatest share in a claim: a noisy person can look like a hunter."""
    clearly_better: float = 0.2
    """The gap in regret at which an unseen item is clearly better."""
    likely: float = 0.7
    """The chance that none is, from which the person is told that they can stop."""
    sure: float = 0.8
    """The chance from which something is said outright."""


def derived(
    catalog: Catalog, build: Callable[[Catalog, BeliefConfig], T], config: BeliefConfig
) -> T:
    """`build(catalog, config)`, worked out once and shared by every session."""
    return cast(T, catalog.derived(_bound(build, config)))


@cache
def _bound(build: Callable[..., Any], config: BeliefConfig) -> Callable[[Catalog], Any]:
    return partial(build, config=config)
