"""Leading one participant after another through a study."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.screen import Screen

from engine.lab.studies.pages import Cards, Form, Listing, Notice, Page, Reply
from engine.lab.studies.reading import LoadedStudy
from engine.lab.studies.visit import Visit
from engine.workspace.workspace import Workspace
from tui.kiosk.app import KioskApp
from tui.kiosk.frame import FramedPage, Heading
from tui.kiosk.notices import NoticePage, trouble
from tui.kiosk.study.codes import CodePrompt, Stopping
from tui.kiosk.study.dialog import DialogPage
from tui.kiosk.study.form import FormPage
from tui.kiosk.study.listing import ListingPage
from tui.kiosk.welcome import Welcome
from tui.widgets.bars import Command


@dataclass
class StudyHost:
    """Its attract screen plays no demo, which would show everyone one arm's way of asking."""

    workspace: Workspace
    loaded: LoadedStudy
    parting = "If you have a participant code, it lets you go on later."

    def attract(self, app: KioskApp) -> Screen[Any]:
        def begin() -> None:
            _Guide(app, Visit(self.workspace, self.loaded)).turn_page()

        resume = Command("r", partial(self._ask_for_code, app), "I have a code")
        return Welcome(self.loaded.study.title, "A study. Will you take part?", begin, [resume])

    def _ask_for_code(self, app: KioskApp) -> None:
        def resume(code: str) -> None:
            app.step(partial(Visit.resume, self.workspace, self.loaded, code), found, prompt.say)

        def found(visit: Visit) -> None:
            if prompt.is_active:
                prompt.close()
                _Guide(app, visit).turn_page()

        app.cover(prompt := CodePrompt(resume))


class _Guide:
    """One participant's pages. A page stays up, with its answers, until they are saved."""

    def __init__(self, app: KioskApp, visit: Visit) -> None:
        self._app = app
        self._visit = visit
        self._say: Callable[[str], None] = lambda message: None

    def turn_page(self) -> None:
        app = self._app
        app.step(
            self._visit.page,
            self._show,
            lambda message: app.show(trouble(message, self.turn_page, app.reset)),
        )

    def _submit(self, reply: Reply = None) -> None:
        self._app.step(partial(self._visit.submit, reply), lambda _: self.turn_page(), self._say)

    def _show(self, page: Page | None) -> None:
        screen = self._farewell() if page is None else self._screen_for(page)
        self._say = screen.say
        self._app.show(screen)

    def _screen_for(self, page: Page) -> FramedPage | DialogPage:
        visit = self._visit
        stop = Command("escape", self._stop, "stop")
        progress = visit.position, len(visit.study.route)
        heading = Heading(visit.study.title, page.title, page.text, stop, progress)
        match page:
            case Form():
                return FormPage(heading, page, self._submit)
            case Listing():
                return ListingPage(heading, page, visit.catalog, self._submit)
            case Cards():
                return DialogPage(self._app, heading, page, visit.session, self._submit)
            case Notice(decline=""):
                return NoticePage(heading, [Command("enter", self._submit, page.button)], page.code)
            case Notice():
                agree = Command("y", partial(self._submit, True), page.button)
                decline = Command("n", partial(self._submit, False), page.decline)
                return NoticePage(heading, [agree, decline], page.code)

    def _farewell(self) -> NoticePage:
        visit, reset = self._visit, self._app.reset
        title, text = "All done", visit.study.farewell
        if visit.declined:
            title, text = "That's fine", "Nothing about you has been stored."
        elif visit.code:
            text += "\n\nYour participant code:"
        heading = Heading(visit.study.title, title, text, Command("escape", reset))
        return NoticePage(heading, [Command("enter", reset, "Finish")], visit.code or "")

    def _stop(self) -> None:
        if self._visit.code is None:
            self._app.reset()
        else:
            self._app.cover(Stopping(self._visit.code, self._app.reset))
