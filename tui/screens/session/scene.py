"""A still picture of a session, so that drawing never waits for the engine."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from catalog.arrays import Mask
from catalog.errors import UserError
from catalog.model import Catalog
from engine.evidence import Accepted, Like, Rating, SetAside, Wish
from engine.sessions.answers import Pick, Tweak
from engine.sessions.concerns import Concerns
from engine.sessions.log import Display, Step
from engine.sessions.ranking import Ranked, joint_ranks, ranks
from engine.sessions.results import voices
from engine.sessions.session import Session
from engine.sessions.sorting import questions_left
from engine.strategies import DEFAULT
from engine.strategies.protocol import Insight
from tui.phrases import progress, requests
from tui.widgets.map import Map
from tui.widgets.telling import ready_to_draw

_RANKED = 60
_LONGEST_LIST = 1000  # a plain list is all ranking
_CHARTED = 12  # steps
_UNASKED = Wish | Like | SetAside | Accepted  # evidence that answers no question


@dataclass(frozen=True)
class Scene:
    catalog: Catalog
    display: Display
    standing: Sequence[Step]
    answered: bool  # whether anything was said yet that shows a taste
    shown: Sequence[int]
    reference: int | None  # the last pick, or the item that the person started from
    outright: Collection[int]  # the cards that beat the pick, or in compare the other card
    concerns: Concerns
    map: Map | None
    insight: Insight | None
    ranks: Sequence[Ranked]  # everybody's, once the last of several people is done
    ranked_before: Sequence[int]
    people: Sequence[str]  # who has had a turn, if several have, this person last
    questions_left: int | None
    fitting: Mapping[int, int]  # by the number of steps then standing; empty if it is not told
    eligible: Mask
    stars: Mapping[int, float]
    scope: str
    strategy: str

    @classmethod
    def of(
        cls,
        session: Session,
        before: "Scene | None" = None,
        blind: bool = False,
        ranked: bool = True,
    ) -> "Scene":
        """A ranking takes a quarter of a round's time, so find may go without (`ranked`)."""
        catalog, display = session.catalog.derived(ready_to_draw), session.display
        standing, wanted = session.standing, session.wanted
        answered = not all(isinstance(piece, _UNASKED) for piece in session.evidence)
        shown = [catalog.row(item) for item in display.shown]
        picks = (s.answer.item for s in standing[::-1] if isinstance(s.answer, Pick | Tweak))
        last = display.carried or next(picks, wanted.like)
        reference = None if last is None or last in session.set_aside else catalog.row(last)
        rivals = shown if display.mode == "compare" else [reference] if display.carried else []
        insight = session.insight() if answered and not blind else None
        strategy, fitting = session.strategy_name(display.mode), dict[int, int]()
        if insight:
            fitting = _fitting(session, before.fitting if before else {})
        elif strategy == DEFAULT and not blind:  # with nothing to learn from yet, all fit
            fitting = {len(standing): int(session.eligible.sum())}
        concerns = Concerns.shown_in(session, insight)
        if display.mode == "compare":
            ranked = answered or blind or bool(session.background.past)
        else:
            ranked = ranked and answered
        group = session.group if session.earlier_turns else []
        return cls(
            catalog=catalog,
            display=display,
            standing=standing,
            answered=answered,
            shown=shown,
            reference=reference,
            outright=concerns.winners(catalog, shown, [row for row in rivals if row is not None]),
            concerns=concerns,
            map=Map.of(catalog, session.eligible, wanted.only),
            insight=insight,
            ranks=_ranks(session, group) if ranked or display.done else [],
            ranked_before=before.ranking if before else (),
            people=[voice.name for voice in voices(group)],
            questions_left=None if blind else questions_left(session),
            fitting=fitting,
            eligible=session.eligible,
            stars={e.item: e.stars for e in session.evidence if isinstance(e, Rating)},
            scope=requests.scope(catalog, wanted, session.goal, session.context),
            strategy=strategy,
        )

    @property
    def ranking(self) -> list[int]:
        return [ranked.row for ranked in self.ranks]

    @property
    def is_joint(self) -> bool:
        return bool(self.ranks and self.ranks[0].places)

    @property
    def suggested(self) -> int | None:
        """The favourite, if there are grounds to take it now."""
        insight = self.insight
        return insight.favourite if insight and progress.verdicts(insight) else None


def _ranks(session: Session, group: Sequence[Session]) -> list[Ranked]:
    done = session.display.done
    top = _LONGEST_LIST if done and not session.catalog.compared else _RANKED
    if done and group:
        with suppress(UserError):  # nothing is within everybody's limits, as the stage will say
            return joint_ranks(group, top)
    return ranks(session, top)


def _fitting(session: Session, known: Mapping[int, int]) -> dict[int, int]:
    fitting, last = {}, len(session.standing)
    for steps in range(max(last - _CHARTED, 0) + 1, last + 1):
        if steps in known and steps < last:
            fitting[steps] = known[steps]
        elif insight := session.insight(steps):
            fitting[steps] = insight.fitting
    return fitting
