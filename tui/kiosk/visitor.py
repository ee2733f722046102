"""The session screen as a kiosk shows it."""

from collections.abc import Callable

from catalog.errors import UserError
from engine.sessions.session import Session
from tui.kiosk.app import KioskApp
from tui.screens.session.rules import Rules
from tui.screens.session.screen import SessionScreen


class VisitorScreen(SessionScreen):
    """Leaving is the kiosk's business, and so is the cause of a failed save."""

    def __init__(
        self, app: KioskApp, session: Session, rules: Rules, leave: Callable[[], None]
    ) -> None:
        super().__init__(session, rules=rules)
        self._kiosk_app = app
        self._leave = leave

    def leave(self) -> None:
        self._leave()

    def refused(self, error: UserError) -> None:
        self.say(self._kiosk_app.explain(error))
