"""The settings of `belief`. To change one, subclass `Belief` with a `config` of your own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BeliefConfig:
    """Utilities and noises are in standard deviations of one person's utility over the catalog."""

    lapse: float = 0.03
    """The share of answers that are slips of the hand."""
    noise: float = 0.33
    """The scale of the error with which someone who weighs up features judges an item."""
    fan_noise: float = 0.08
    """The same for someone who knows the items, and likes each for its own sake."""
    other_occasion: float = 0.4
    """The added noise of an answer from an earlier session. Another situation adds half as much."""

    lean: float = 0.6
    """The prior mean of a slope in the usual direction, as a share of its root mean square."""
    curvature: float = 0.55
    """How strongly a palate is drawn to an ideal, beside the spread of its slopes."""
    fan_quirk: float = 0.7
    """The share of a fan's taste that no feature explains."""
    wish_share: float = 0.55
    """The share of a taste that the wishes explain, if there are any."""
    situation_pull: float = 1.0
    """The utility, and the log odds in a hunt, of suiting one condition of the situation."""

    hunt_odds: float = 0.03
    """The opening odds that a person has one item in mind, and not a taste."""
    hinted_hunt_odds: float = 15.0
    """The same odds for someone who names a value, or an item to be like."""
    tweak_hunt_odds: float = 3.0
    """The least that those odds are after a tweak, which asks for something like one item."""
    viewpoints: int = 64
    """How many ways to judge likeness the hunt weighs, on all but large catalogs."""
    change_of_mind: float = 0.01
    """The chance, at each answer, that the person turns to another target or kind of taste."""

    hit_prize: float = 2.0
    """What showing a hunter their very item is worth, beyond its likeness."""
    refocus_reach: float = 1.3
    """Refocusing aims at cards this many times as far apart as refining would show."""
    fame_pull: float = 0.5
    """What the best known item is worth over the least known, for the first cards."""
    likely: float = 0.85
    """The chance that nothing unseen is clearly better, from which a person may stop."""
    sure: float = 0.8
    """The chance from which something is taken as settled."""
