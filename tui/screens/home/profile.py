"""Who is choosing, and what their profile holds: taste, items set aside and optional answers."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from catalog.errors import UserError
from catalog.text import counted, plain
from engine.evidence import AGE_BANDS, GENDERS, Traits
from engine.sessions.scope import tidy_name
from engine.store.past import Mark
from engine.store.profiles import Profiles
from engine.workspace.remembered import Remembered, remembered, restore_item
from engine.workspace.workspace import Workspace
from tui.phrases.people import PERSONALITY
from tui.phrases.progress import learned
from tui.screens.chooser import Alternative, Chooser, among
from tui.screens.dialog import Dialog
from tui.widgets.inks import Ink
from tui.widgets.parts import Menu, Row, inked, setting, words

_ABOUT = "A profile remembers your taste from one session to the next, on this computer."
_LATEST = 4  # items set aside; their own list has the rest
_AGREEMENT = ("not at all", "hardly", "not very", "in between", "somewhat", "quite", "very much")
_QUESTIONS = {"age_band": "Age", "gender": "Gender", **PERSONALITY}


def name_chooser(profiles: Profiles, heading: str = "Who is choosing?") -> Chooser[str]:
    """Gives a profile's name, old or new, or "" for nobody."""

    def offer(typed: str) -> list[Alternative[str]]:
        names = profiles.names()
        found = among([Alternative(name, name) for name in names])(typed)
        if not typed:
            return [*found, Alternative("Nobody", "", "stay anonymous")]
        if profiles.spelling(typed) not in names:
            found.insert(0, Alternative(typed, tidy_name("A name", typed), "a new profile"))
        return found

    return Chooser(heading, offer, "Type a name")


class Profile(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "name", "name"),
        Binding("s", "restore", "bring back"),
        *(Binding(str(n), f"ask({trait!r})") for n, trait in enumerate(_QUESTIONS, 1)),
        Binding("escape,enter", "close", "done"),
    ]

    DEFAULT_CSS = """
    Profile #box { max-width: 90; }
    Profile Menu { max-height: initial; }
    Profile.-tall #content > * { margin-bottom: 1; }
    Profile.-tall #content { padding: 0 1; }
    """

    def __init__(
        self, workspace: Workspace, user: str | None, switch_user: Callable[[str | None], None]
    ) -> None:
        super().__init__("Profile")
        self._workspace, self._profiles = workspace, workspace.profiles
        self._user = user
        self._switch_user = switch_user
        self._traits = Traits()
        self._set_aside: list[Alternative[Mark]] = []
        self._note, self._taste = words(""), words("")
        self._name_row, self._aside_row, self._questions = Menu(), Menu(), Menu()

    def content(self) -> ComposeResult:
        yield from (self._name_row, self._note, self._taste, self._aside_row, self._questions)

    def on_mount(self) -> None:
        self._change(self._user)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"ask": bool(self._user), "restore": bool(self._set_aside)}.get(action, True)

    def action_name(self) -> None:
        def named(name: str | None) -> None:
            if name is not None:
                self._change(name or None)

        self.app.push_screen(name_chooser(self._profiles), named)

    def action_restore(self) -> None:
        def restore(mark: Mark | None) -> None:
            if mark is not None:
                self.run_worker(self._recall(mark), exclusive=True)

        self.app.push_screen(Chooser("Show it again…", among(self._set_aside)), restore)

    def action_ask(self, trait: str) -> None:
        answers: dict[str, Any] = {f"{n}  {word}": float(n) for n, word in enumerate(_AGREEMENT, 1)}
        if trait not in PERSONALITY:
            answers = {word: word for word in (AGE_BANDS if trait == "age_band" else GENDERS)}
        choices = [
            Alternative(label, replace(self._traits, **{trait: answer}))
            for label, answer in {**answers, "I'd rather not say": None}.items()
        ]

        def save(traits: Traits | None) -> None:
            if traits is not None:
                self._change(self._user, traits)

        self.app.push_screen(Chooser(_QUESTIONS[trait], among(choices)), save)

    def _change(self, user: str | None, traits: Traits | None = None) -> None:
        try:
            if user and (traits or user != self._user):
                self._profiles.save(user, traits or self._profiles.traits(user))
            self._traits = self._profiles.traits(user) if user else Traits()
        except UserError as error:
            self._say(str(error), "bad")
            return
        self._user = user
        self._switch_user(user)
        name = setting("n", "Name  ", user or "", "nobody: sessions are anonymous")
        self._name_row.show([Row(name, self.action_name)])
        self._questions.show(self._question_rows())
        self._questions.display = bool(user)
        if traits is None:
            self._say(_ABOUT)
            self._show_remembered([])
            self.run_worker(self._recall(), exclusive=True)

    def _question_rows(self) -> Iterator[Row]:
        yield Row(inked("Optional, to help guess what you will like:", "muted"), lambda: None)
        for n, (trait, question) in enumerate(_QUESTIONS.items(), 1):
            answer = getattr(self._traits, trait)
            said = _AGREEMENT[round(answer) - 1] if answer and trait in PERSONALITY else answer
            aside = inked(said, "strong") if said else inked("not said", "muted")
            yield Row(setting(str(n), question, ""), partial(self.action_ask, trait), aside)

    async def _recall(self, restore: Mark | None = None) -> None:
        if user := self._user:
            try:
                if restore:
                    await asyncio.to_thread(restore_item, self._workspace, user, restore)
                self._show_remembered(await asyncio.to_thread(remembered, self._workspace, user))
            except UserError as error:
                self._say(str(error), "bad")

    def _show_remembered(self, everything: Sequence[Remembered]) -> None:
        tastes = [
            inked(f"{catalog.title}: ", "strong")
            + inked(learned(catalog, taste) or "Nothing clear yet.", "accent")
            for catalog, taste, _ in everything
            if taste
        ]
        self._taste.update(Content("\n").join(tastes))
        self._set_aside = [
            Alternative(known.name(mark), mark, f"{_why(mark)} · {known.catalog.title}")
            for known in everything
            for mark in reversed(known.set_aside)
        ]
        heading = setting("s", "Set aside  ", str(len(self._set_aside)))
        rows = [Row(heading, self.action_restore)]
        rows += [
            Row(inked(f"  {name}"), self.action_restore, inked(_why(mark), "muted"))
            for name, mark, _ in self._set_aside[:_LATEST]
        ]
        self._aside_row.show(rows)
        self._taste.display, self._aside_row.display = bool(tastes), bool(self._set_aside)
        if tastes or self._set_aside:
            self._note.display = False
        self.refresh_bindings()

    def _say(self, message: str, ink: Ink = "muted") -> None:
        self._note.update(inked(plain(message), ink))
        self._note.display = True


def _why(mark: Mark) -> str:
    if mark.action == "dismiss":
        return "never"
    return f"had, {counted(mark.stars, 'star')}" if mark.stars else "had"
