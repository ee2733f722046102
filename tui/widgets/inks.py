"""The themes, and the style that each kind of text takes in them."""

from functools import cache
from string import Template
from typing import Literal

from rich.style import Style
from textual.theme import Theme

Ink = Literal[
    "text", "strong", "muted", "frame", "accent", "title", "bar", "good", "bad",
    "note", "key", "badge", "cursor",
]  # fmt: skip


def _variables(quiet: str, line: str, surface: str) -> dict[str, str]:
    tracks = ("scrollbar-background", "scrollbar-background-hover", "scrollbar-background-active")
    return {"quiet": quiet, "line": line, "scrollbar": quiet, **dict.fromkeys(tracks, surface)}


DARK = Theme(
    "pickwise-dark", primary="#f2b155", secondary="#6cc4d8", accent="#f2b155", success="#8fd18a",
    error="#ff8484", foreground="#e6e3dc", background="#15171e", surface="#1d2029",
    panel="#262a36", variables=_variables("#9096a6", "#4f566a", "#262a36"),
)  # fmt: skip
LIGHT = Theme(
    "pickwise-light", primary="#a35400", secondary="#0e6f87", accent="#a35400", success="#27702b",
    error="#b3261e", foreground="#24262d", background="#fbf8f2", surface="#f3eee3", dark=False,
    panel="#e9e2d3", variables=_variables("#686b75", "#aaa496", "#e9e2d3"),
)  # fmt: skip
COLOURLESS = "ansi-dark"

STYLES: dict[Ink, str] = {
    "text": "$foreground",
    "strong": "bold $foreground",
    "muted": "$quiet",
    "frame": "$line",
    "accent": "$primary",
    "title": "bold $primary",
    "bar": "$secondary",
    "good": "bold $success",
    "bad": "bold $error",
    "note": "italic $quiet",
    "key": "bold $primary",
    "badge": "bold reverse $primary",
    "cursor": "bold $secondary",
}
_COLOURLESS: dict[Ink, str] = {
    **dict.fromkeys(("strong", "title", "good", "bad", "key", "cursor"), "bold"),
    **dict.fromkeys(("muted", "frame"), "dim"),
    "note": "italic",
    "badge": "bold reverse",
}


@cache
def ink_style(ink: Ink, theme_name: str) -> Style:
    if theme_name == COLOURLESS:
        return Style.parse(_COLOURLESS.get(ink, "none"))
    theme = LIGHT if theme_name == LIGHT.name else DARK
    return Style.parse(Template(STYLES[ink]).substitute(vars(theme), **theme.variables))
