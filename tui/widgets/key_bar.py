"""The keys at the foot of a screen or a dialog."""

from collections.abc import Mapping
from typing import Any

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer

from catalog.words import tr

_GAP = 2
_LAST = ("question_mark", "escape", "q")


class KeyBar(Footer):
    """Textual's footer, translated, and on more lines than one where that would hide a key."""

    DEFAULT_CSS = f"""
    KeyBar {{
        layout: grid;
        grid-columns: auto;
        grid-rows: 1;
        grid-gutter: 0 {_GAP};
        height: auto;
        min-height: 1;
        padding-left: 1;
        background: $panel;
    }}
    KeyBar.-compact FooterKey {{ margin: 0; }}
    """

    def __init__(self, labels: Mapping[str, str] | None = None) -> None:
        """`labels` replace the descriptions of some actions, and are shown as they are."""
        super().__init__(compact=True)
        self._labels = {} if labels is None else labels
        self._listed: object = None
        self._widths: list[int] = []

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """In the same frame as the change, where Textual would take another."""
        self.call_later(self.recompose)

    async def recompose(self) -> None:
        if self.is_attached and self._to_list() != self._listed:
            await super().recompose()

    def compose(self) -> ComposeResult:
        if self._listed is None:
            super().bindings_changed(self.screen)  # until then, a footer lists nothing
        self._listed = self._to_list()
        keys: list[Any] = list(super().compose())  # Textual does not export their class
        keys.sort(key=lambda key: _LAST.index(key.key) if key.key in _LAST else -1)
        for key in keys:
            key.description = self._labels.get(key.action) or tr(key.description)
            key.tooltip = None  # help has it
            key.add_class("-compact", update=False)  # now, so that it is not styled twice
        self._widths = [cell_len(f"{key.key_display} {key.description}") for key in keys]
        self.on_resize()
        yield from keys

    def on_resize(self) -> None:
        def width(columns: int) -> int:
            return sum(max(self._widths[at::columns]) + _GAP for at in range(columns)) - _GAP

        room = self.size.width or self.app.size.width
        fitting = (n for n in range(len(self._widths), 1, -1) if width(n) <= room)
        self.styles.grid_size_columns = next(fitting, 1)

    def _to_list(self) -> object:
        active = self.screen.active_bindings.values()
        return [(a.binding, a.enabled) for a in active if a.binding.show], dict(self._labels)
