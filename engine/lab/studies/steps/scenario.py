"""Giving the participant a goal. The session turns to it and keeps all its evidence."""

from catalog.errors import UserError
from catalog.model import Catalog
from catalog.words import tr
from engine.lab.studies.arms import Arm
from engine.lab.studies.pages import Notice
from engine.lab.studies.steps.step import Outline, StudyStep, Visitor
from engine.sessions.answers import Focus
from engine.sessions.scope import checked_focus, eligible_items

_FEWEST_ITEMS = 2


class Scenario(StudyStep, frozen=True, kw_only=True, tag="scenario"):
    uses_session = True

    goal: str | None = None
    only: tuple[str, ...] = ()
    context: dict[str, str] = {}  # noqa: RUF012 (a Struct copies an empty default)

    def check(self, study: Outline, arm: Arm, catalog: Catalog) -> None:
        if eligible_items(catalog, arm.options(), self._focus(catalog)).sum() < _FEWEST_ITEMS:
            raise UserError("Only one item is within its limits. Loosen them.")

    def enter(self, visit: Visitor) -> None:
        visit.session.turn_to(self._focus(visit.session.catalog))

    def page(self, visit: Visitor, shown: None) -> Notice:
        return Notice(self.title, self.text, tr(self.button))

    def _focus(self, catalog: Catalog) -> Focus:
        goal, context = checked_focus(catalog, self.goal, self.context)
        return Focus(goal, self.only, context)
