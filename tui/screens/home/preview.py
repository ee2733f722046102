"""Opening a file as a catalog: finding it, then seeing how it was understood."""

import asyncio
from pathlib import Path

from rich.cells import cell_len

from catalog.errors import UserError
from catalog.importing import Imported
from catalog.model import Catalog
from catalog.text import plain
from engine.store.catalogs import Catalogs
from tui.phrases.items import items
from tui.screens.dialog import SCROLL, Dialog
from tui.widgets.bars import Command
from tui.widgets.facts import bar
from tui.widgets.inks import Ink
from tui.widgets.lines import Line, Span, beside, paragraph


class Preview(Dialog[Catalog]):
    def __init__(self, catalogs: Catalogs, path: Path) -> None:
        super().__init__(plain(path.name))
        self._catalogs = catalogs
        self._path = path
        self._imported: Imported | None = None
        self._error = ""
        self._share = 0.0

    def on_mount(self) -> None:
        self.run_worker(self._read())
        self._ticking = self.set_interval(0.2, self.redraw)

    def commands(self) -> list[Command]:
        back = Command("escape", self.close, "back")
        if (imported := self._imported) is None:
            return [back]
        return [Command("enter", lambda: self.close(imported.catalog), "use it"), SCROLL, back]

    def draw(self, width: int, height: int) -> list[Line]:
        if self._error:
            return [*paragraph(self._error, width, "bad"), []]
        if self._imported is None:
            return [[Span("Reading…")], bar(self._share, width), []]
        catalog, readings = self._imported.catalog, self._imported.readings
        lines = paragraph(f"{items(catalog, len(catalog))}, understood like this:", width, "strong")
        first = min(max((cell_len(r.column) for r in readings), default=0), width // 3)
        widths = [first, 9, width - first - 13]
        for reading in readings:
            ink: Ink = "muted" if reading.role == "left out" else "text"
            cells = (
                [[Span(reading.column, ink)]],
                [[Span(reading.role, "accent" if ink == "text" else ink)]],
            )
            lines += beside([*cells, paragraph(reading.detail, widths[2], "muted", 2)], widths, 2)
        for note in (*self._imported.notes, catalog.spec.credit, catalog.spec.notice):
            lines += paragraph(plain(note), width, "note")
        return [
            *lines,
            [],
            *paragraph("To correct any of this, see: pickwise catalog add --help", width, "muted"),
        ]

    async def _read(self) -> None:
        def report(done: int, total: int) -> None:
            self._share = done / max(total, 1)

        try:
            self._imported = await asyncio.to_thread(
                self._catalogs.read, self._path, progress=report
            )
        except (UserError, OSError) as error:
            self._error = plain(str(error))
        self._ticking.stop()
        self.redraw()
