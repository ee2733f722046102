"""Leading one participant after another through a study."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.screen import Screen

from catalog.errors import UserError
from catalog.words import tr, use_words
from engine.lab.studies.languages import words_of
from engine.lab.studies.pages import Cards, Form, Notice, Page, RankedList, Reply
from engine.lab.studies.reading import LoadedStudy
from engine.lab.studies.status import is_full
from engine.lab.studies.visit import Visit
from engine.workspace.workspace import Workspace
from tui.kiosk.app import KioskApp
from tui.kiosk.overlays import LinePrompt, Stopping
from tui.kiosk.pages import FramedPage, Heading, NoticePage, Way, Welcome, trouble
from tui.kiosk.study.cards import CardsPage
from tui.kiosk.study.form import FormPage
from tui.kiosk.study.listing import ListingPage


@dataclass
class StudyHost:
    """Its attract screen plays no demo, which would show everyone one arm's way of asking."""

    workspace: Workspace
    loaded: LoadedStudy

    @property
    def parting(self) -> str:
        return tr("If you have a participant code, it lets you go on later.")

    def attract(self, app: KioskApp) -> Screen[Any]:
        use_words(words_of(self.loaded.study))
        full = self._is_full()
        text = tr("A study. Will you take part?")
        if full:
            text = tr("This study has all the participants that it needs. Thank you.")
        begin, resume = partial(self._begin, app), partial(self._ask_for_code, app)
        return Welcome(self.loaded.study.title, text, begin, resume, inviting=not full)

    def _is_full(self) -> bool:
        with suppress(UserError):  # a failing database is reported at the first save
            return is_full(self.workspace, self.loaded)
        return False

    def _begin(self, app: KioskApp) -> None:
        """Other kiosks and exclusions change the count while this one waits."""
        if self._is_full():
            app.reset()
        else:
            _Guide(app, Visit(self.workspace, self.loaded)).turn_page()

    def _ask_for_code(self, app: KioskApp) -> None:
        def resume(code: str) -> None:
            app.step(partial(Visit.resume, self.workspace, self.loaded, code), found, prompt.say)

        def found(visit: Visit) -> None:
            if prompt.is_active:
                prompt.close()
                use_words(words_of(visit.study))  # those of the version that they began
                _Guide(app, visit).turn_page()

        app.cover(
            prompt := LinePrompt(tr("Welcome back"), tr("Type your participant code."), resume)
        )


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

    def _screen_for(self, page: Page) -> FramedPage | CardsPage:
        visit = self._visit
        progress = visit.position, len(visit.study.route)
        heading = Heading(visit.study.title, page.title, page.text, self._stop, progress)
        match page:
            case Form():
                return FormPage(heading, page, self._submit)
            case RankedList():
                return ListingPage(heading, page, visit.catalog, self._submit)
            case Cards():
                return CardsPage(self._app, heading, page, visit.session, self._submit)
            case Notice(decline=""):
                return NoticePage(heading, Way(page.button, self._submit), code=page.code)
            case Notice():
                agree = Way(page.button, partial(self._submit, True))
                return NoticePage(heading, agree, Way(page.decline, partial(self._submit, False)))

    def _farewell(self) -> NoticePage:
        visit, study, reset = self._visit, self._visit.study, self._app.reset
        title, text = tr("That's fine"), tr("Nothing about you has been stored.")
        if visit.code:
            title = tr("All done") if visit.finished else tr("Thank you")
            text = tr(study.farewell if visit.finished else study.turned_away)
            text += "\n\n" + tr("Your participant code:")
        heading = Heading(study.title, title, text, reset)
        return NoticePage(heading, Way(tr("Finish"), reset), code=visit.code or "")

    def _stop(self) -> None:
        if self._visit.code is None:
            self._app.reset()
        else:
            self._app.cover(Stopping(self._visit.code, self._app.reset))
