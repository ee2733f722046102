"""How it works, and the keys that work right now."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from catalog.words import tr
from tui.screens.dialog import Reader
from tui.widgets.parts import words

_THEME = Binding("ctrl+t", "", key_display="ctrl+t", tooltip="Switch between dark and light")


class Help(Reader):
    """Lists the bindings that have a tooltip. A click on one presses its key."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "close")]
    DEFAULT_CSS = """
    Help .about { margin-bottom: 1; }
    Help .key { width: 8; }
    Help .meaning { width: 1fr; }
    Help HorizontalGroup:hover { background: $panel; }
    """

    def __init__(self, about: str, bindings: Iterable[Binding]) -> None:
        explained: dict[str, Binding] = {}
        for binding in (*bindings, _THEME):
            explained.setdefault(binding.tooltip, binding)
        keys = [_Key(binding) for tooltip, binding in explained.items() if tooltip]
        super().__init__(tr("Help"), words(about, classes="about"), *keys)


class _Key(HorizontalGroup):
    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self._binding = binding

    def compose(self) -> ComposeResult:
        yield words(self.app.get_key_display(self._binding), "key", classes="key")
        yield words(tr(self._binding.tooltip), classes="meaning")

    def on_click(self) -> None:
        if self.screen.is_active:
            self.screen.dismiss()
            self.app.simulate_key(self._binding.key)
