"""A screen as an SVG that fetches nothing and looks the same whichever fonts the viewer has.

Each letter is pinned to its cell, and frames, bars and map dots are shapes, since fonts leave
gaps between such characters.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui.demo.film import Shot, Still

_WIDE, _TALL = 10, 22  # one cell
_MARGIN, _TITLE_BAR = 14, 40
_FONTS = "ui-monospace,'SF Mono',Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace"
_NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_LOOKS = {"bold": ' font-weight="bold"', "dim": ' opacity=".6"', "italic": ' font-style="italic"'}
_LIGHTS = ("#ff5f57", "#febc2e", "#28c840")

_HEAVY = 3.2
# Paths start from a cell's top left corner.
_STROKES = {
    "─━═": "m0 11h10",
    "│┃║": "m5 0v22",
    "╭┏╔": "m5 22v-6q0-5 5-5",
    "╮┓╗": "m5 22v-6q0-5-5-5",
    "╰┗╚": "m5 0v6q0 5 5 5",
    "╯┛╝": "m5 0v6q0 5-5 5",
}
_LINES = {
    character: (path, weight)
    for characters, path in _STROKES.items()
    for character, weight in zip(characters, (1.2, _HEAVY, _HEAVY), strict=True)
} | {"╸": ("m0 11h5", _HEAVY), "└": ("m5 4v7h5", 1.2), "┘": ("m5 4v7h-5", 1.2)}
_EIGHTHS = "▁▂▃▄▅▆▇█"
_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # by braille bit


def save_frames(shots: Sequence[Shot], folder: Path) -> list[Path]:
    """Numbered SVG files, in the order of play."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number, still in enumerate((shot.still for shot in shots if shot.posed), 1):
        paths.append(path := folder / f"frame-{number:03}.svg")
        path.write_text(picture(still), encoding="utf-8")
    return paths


def picture(still: Still) -> str:
    columns, rows, theme = Segment.get_line_length(still.lines[0]), len(still.lines), still.theme
    width, height = columns * _WIDE + 2 * _MARGIN, rows * _TALL + _TITLE_BAR + _MARGIN
    paper, ink = (theme.background or "", theme.foreground or "")
    if not paper.startswith("#"):  # NO_COLOR leaves both to the terminal
        paper, ink = "#000000", "#e6e6e6"
    canvas = _Canvas(paper, ink)
    for row, line in enumerate(still.lines):
        column = 0
        for text, style, _ in line:
            canvas.write(column, row, text, style or Style())
            column += cell_len(text)
    lights = (
        f'<circle cx="{_MARGIN + 10 + 22 * at}" cy="21" r="6.5" fill="{colour}"/>'
        for at, colour in enumerate(_LIGHTS)
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" font-family="{_FONTS}" font-size="16.6" '
            'xml:space="preserve" role="img"><title>Pickwise</title>',
            f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="10" '
            f'fill="{paper}" stroke="#8886"/>',
            *lights,
            f'<g transform="translate({_MARGIN} {_TITLE_BAR})">',
            *canvas.elements(),
            "</g></svg>\n",
        ]
    )


class _Canvas:
    def __init__(self, paper: str, ink: str) -> None:
        self._paper, self._ink = paper, ink
        self._grounds: dict[str, list[str]] = defaultdict(list)  # paths by their attributes
        self._shapes: dict[str, list[str]] = defaultdict(list)
        self._texts: list[str] = []

    def write(self, column: int, row: int, text: str, style: Style) -> None:
        ink, paper = (
            usual if colour is None or colour.is_default else colour.get_truecolor().hex
            for colour, usual in ((style.color, self._ink), (style.bgcolor, self._paper))
        )
        ink, paper = (paper, ink) if style.reverse else (ink, paper)
        x, y, size = column * _WIDE, row * _TALL, cell_len(text) * _WIDE
        if paper != self._paper:
            self._grounds[f'fill="{paper}"'].append(f"M{x} {y}h{size}v{_TALL}h-{size}z")
        letters: list[tuple[int, str]] = []
        for character in unicodedata.normalize("NFC", text):
            letters.append((x, "" if self._shape(character, x, y, ink) else character))
            x += cell_len(character) * _WIDE
        look = "".join(attribute for name, attribute in _LOOKS.items() if getattr(style, name))
        # Not every viewer reads a list of positions, so each word starts afresh.
        for is_word, group in groupby(letters, key=lambda letter: bool(letter[1].strip())):
            if is_word:
                places, word = zip(*group, strict=True)
                self._texts.append(
                    f'<text x="{" ".join(map(str, places))}" y="{y + 16}" fill="{ink}"{look}>'
                    f"{escape(_NOT_XML.sub('�', ''.join(word)))}</text>"
                )

    def elements(self) -> Iterator[str]:
        for attributes, paths in (*self._grounds.items(), *self._shapes.items()):
            yield f'<path {attributes} d="{"".join(paths)}"/>'
        yield from self._texts

    def _shape(self, character: str, x: int, y: int, ink: str) -> bool:
        """Draw a character as a shape, if it is one."""
        if character in _LINES:
            path, weight = _LINES[character]
            stroke = f'fill="none" stroke="{ink}" stroke-width="{weight}"'
            self._shapes[stroke].append(f"M{x} {y}{path}")
        elif character in _EIGHTHS:
            tall = (_EIGHTHS.index(character) + 1) * _TALL / 8
            self._shapes[f'fill="{ink}"'].append(f"M{x} {y + _TALL}h10v-{tall:g}h-10z")
        elif 0 <= (bits := ord(character) - ord("⠀")) < 256:
            dots = (dot for bit, dot in enumerate(_DOTS) if bits >> bit & 1)
            self._shapes[f'stroke="{ink}" stroke-width="2.6" stroke-linecap="round"'] += (
                f"M{x + 2.5 + 5 * across:g} {y + 2.75 + 5.5 * down:g}h0" for across, down in dots
            )
        else:
            return False
        return True
