"""Changing the limits and wishes in mid-session."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from catalog.model import Catalog
from engine.sessions.log import Options
from tui.phrases import requests
from tui.screens import offers
from tui.screens.dialog import Dialog
from tui.widgets.parts import Menu, Row, setting, words


class Steering(Dialog[Options]):
    """Gives the options with their new `only` and `query`, or None if neither changed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("l", "ask('only')", "limits"),
        Binding("w", "ask('query')", "wishes"),
        Binding("enter", "apply", "go on"),
        Binding("escape", "close", "cancel"),
    ]
    DEFAULT_CSS = """
    Steering #box { max-width: 76; }
    Steering.-tall Menu { margin-top: 1; }
    """

    def __init__(self, catalog: Catalog, options: Options) -> None:
        super().__init__("Limits and wishes")
        self._catalog = catalog
        self._before = self._options = options
        self._menu = Menu()

    def content(self) -> ComposeResult:
        yield words("Limits rule items out; wishes only steer. Every answer is kept.", "muted")
        yield self._menu

    def on_mount(self) -> None:
        self._show(self._options)

    def action_ask(self, field: str) -> None:
        if self.is_active:
            ask = offers.ask_limit if field == "only" else offers.ask_wish
            self.app.push_screen(ask(self._catalog, self._options), self._show)

    def action_apply(self) -> None:
        self.close(None if self._options == self._before else self._options)

    def _show(self, changed: Options | None) -> None:
        catalog, options = self._catalog, changed or self._options
        self._options = options
        limits, wishes = requests.limits(catalog, options), requests.wishes(catalog, options)
        self._menu.show(
            Row(setting(key, label, "", hint), partial(self.action_ask, field), below=said)
            for key, label, field, said in (
                ("l", "Limits  ", "only", limits),
                ("w", "Wishes  ", "query", wishes),
            )
            for hint in ["add or drop one" if said else "none: add one"]
        )
