"""Who is choosing, and the optional answers that their profile holds."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from catalog.errors import UserError
from engine.evidence import AGE_BANDS, GENDERS, Traits
from engine.sessions.scope import tidy_name
from engine.store.profiles import Profiles
from engine.workspace.workspace import Workspace
from tui.phrases.people import PERSONALITY
from tui.screens.chooser import Choice, Chooser, among
from tui.screens.dialog import Dialog
from tui.widgets.parts import Menu, Row, inked, setting, words

_ABOUT = "A profile remembers your taste from one session to the next, on this computer."
_AGREEMENT = ("not at all", "hardly", "not very", "in between", "somewhat", "quite", "very much")
_QUESTIONS = {"age_band": "Age", "gender": "Gender", **PERSONALITY}


def name_chooser(profiles: Profiles, heading: str = "Who is choosing?") -> Chooser[str]:
    """Gives a profile's name, old or new, or "" for nobody."""

    def offer(typed: str) -> list[Choice[str]]:
        names = profiles.names()
        found = among([Choice(name, name) for name in names])(typed)
        if not typed:
            return [*found, Choice("Nobody", "", "stay anonymous")]
        if profiles.spelling(typed) not in names:
            found.insert(0, Choice(typed, tidy_name("A name", typed), "a new profile"))
        return found

    return Chooser(heading, offer, "Type a name")


class Profile(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "name", "name"),
        *(Binding(str(n), f"ask({trait!r})") for n, trait in enumerate(_QUESTIONS, 1)),
        Binding("escape,enter", "close", "done"),
    ]

    def __init__(
        self, workspace: Workspace, user: str | None, become: Callable[[str | None], None]
    ) -> None:
        super().__init__("Profile")
        self._profiles = workspace.profiles
        self._user = user
        self._become = become
        self._traits = Traits()
        self._about, self._menu = words(""), Menu()

    def content(self) -> ComposeResult:
        yield from (self._about, self._menu)

    def on_mount(self) -> None:
        self._change(self._user)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "ask" or bool(self._user)

    def action_name(self) -> None:
        def named(name: str | None) -> None:
            if name is not None:
                self._change(name or None)

        self.app.push_screen(name_chooser(self._profiles), named)

    def action_ask(self, trait: str) -> None:
        answers: dict[str, Any] = {f"{n}  {word}": float(n) for n, word in enumerate(_AGREEMENT, 1)}
        if trait not in PERSONALITY:
            answers = {word: word for word in (AGE_BANDS if trait == "age_band" else GENDERS)}
        choices = [
            Choice(label, replace(self._traits, **{trait: answer}))
            for label, answer in {**answers, "I'd rather not say": None}.items()
        ]
        save = partial(self._change, self._user)
        self.app.push_screen(Chooser(_QUESTIONS[trait], among(choices)), save)

    def _change(self, user: str | None, traits: Traits | None = None) -> None:
        try:
            if user and (traits or user != self._user):
                self._profiles.save(user, traits or self._profiles.traits(user))
            self._traits = self._profiles.traits(user) if user else Traits()
            self._user = user
            self._become(user)
            self._about.update(inked(_ABOUT, "muted"))
        except UserError as error:
            self._about.update(inked(str(error), "bad"))
        name = setting("n", "Name  ", self._user or "", "nobody: sessions are anonymous")
        rows = [Row(name, self.action_name)]
        for n, (trait, question) in enumerate(_QUESTIONS.items() if self._user else (), 1):
            answer = getattr(self._traits, trait)
            said = _AGREEMENT[round(answer) - 1] if answer and trait in PERSONALITY else answer
            rows.append(
                Row(
                    setting(str(n), f"{question:<33}", said or "", "not said"),
                    partial(self.action_ask, trait),
                )
            )
        self._menu.show(rows)
