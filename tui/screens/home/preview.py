"""How a file was understood, column by column, and correcting that."""

import asyncio
import re
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import DataTable, OptionList, ProgressBar

from catalog.edits import Edits
from catalog.errors import AmbiguousFile, UserError
from catalog.importing import Imported
from catalog.model import Catalog
from catalog.preview import Reading
from catalog.spec import Better
from catalog.text import plain
from engine.workspace.catalogs import CatalogLibrary
from tui.phrases.items import items
from tui.screens.chooser import Alternative, Chooser, among
from tui.screens.dialog import Dialog, Reader
from tui.widgets.lines import clip
from tui.widgets.parts import inked, words

_LONGEST_HEADER = 24
_KINDS = {
    "number": "an amount",
    "ordinal": "steps in an order",
    "category": "one of several sorts",
    "flag": "yes or no",
    "tags": "several words in a cell",
    "text": "shown, never compared",
}
_ADVICE_ON_A_FLAG = re.compile(r"(?<=\. )(?:(?!\. ).)*?(?<!\S)--[a-z]{3}.*")  # and all after it
_TICK = 0.2  # seconds between looks at a slow reading


class Preview(Dialog[Catalog]):
    """Each correction reads the file again. They are remembered when the file is used."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use", "use it", priority=True),
        Binding("enter", "settle", "choose", priority=True),
        Binding("space", "switch", "on/off"),
        Binding("c", "change", "change"),
        Binding("t", "turn", "sideways"),
        Binding("i", "notes", "more"),
        Binding("r", "reset", "reset"),
    ]
    DEFAULT_CSS = """
    Preview {
        DataTable { overflow-x: hidden; }
        #detail { height: 2; margin-top: 1; }
        #notes { max-height: 3; }
        Bar { width: 1fr; }
        #content { padding: 0 1; }
        .hidden, &.-short #detail, &.-short #notes { display: none; }
    }
    """

    def __init__(self, catalogs: CatalogLibrary, path: Path) -> None:
        super().__init__(plain(path.name))
        self._catalogs = catalogs
        self._path = path
        self._edits = Edits()
        self._imported: Imported | None = None
        self._ways: list[Edits] = []  # out of an ambiguity
        self._busy = True
        self._status, self._progress = words("Reading…"), ProgressBar(show_eta=False)
        self._table: DataTable[Text] = DataTable(cursor_type="row", disabled=True)
        self._way_list = OptionList(classes="cursor")
        self._detail, self._notes = words("", id="detail"), words("", id="notes")

    def content(self) -> ComposeResult:
        self._progress.display = False
        yield from (self._status, self._progress, self._way_list)
        yield from (self._table, self._detail, self._notes)

    def on_mount(self) -> None:
        self._offer({})
        self.run_worker(self._read(None))

    def on_resize(self) -> None:
        """Textual's automatic height goes wrong for a table that is filled while hidden."""
        room = self.app.size.height - (6 if self.has_class("-short") else 10)
        self._table.styles.height = max(min(self._table.row_count + 1, room), 2)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("use", "switch", "change", "turn", "notes"):
            return not self._table.disabled
        return {"settle": bool(self._ways), "reset": self._edits != Edits()}.get(action, True)

    async def action_use(self) -> None:
        assert self._imported is not None
        if self._busy:
            return
        try:
            await asyncio.to_thread(self._catalogs.remember, self._path, self._edits)
        except UserError as error:
            self._status.update(inked(plain(str(error)), "bad"))
        else:
            self.close(self._imported.catalog)

    def action_settle(self) -> None:
        self._way_list.action_select()

    def action_switch(self) -> None:
        self._try(self._edits.switched(self._current))

    def action_change(self) -> None:
        if self.is_active and not self._busy:
            changes = among(_changes(self._edits, self._current))
            self.app.push_screen(Chooser(self._current.column, changes), self._try)

    def action_turn(self) -> None:
        assert self._imported is not None
        self._try(self._edits.turned(not self._imported.sideways))

    def action_reset(self) -> None:
        self._try(Edits())

    def action_notes(self) -> None:
        """What the box may have had to cut short."""
        parts = [self._about_current(), *self._small_print()]
        self.app.push_screen(Reader(plain(self._path.name), words("\n\n".join(parts))))

    def on_data_table_row_highlighted(self) -> None:
        self._detail.update(inked(self._about_current(), "muted"))

    def on_data_table_row_selected(self) -> None:
        self.action_change()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._ways):
            self._try(self._ways[event.option_index])

    @property
    def _current(self) -> Reading:
        assert self._imported is not None
        return self._imported.readings[self._table.cursor_row]

    def _about_current(self) -> str:
        detail = _ADVICE_ON_A_FLAG.sub("Press c to settle it.", self._current.detail)
        return f"{self._current.column}: {detail}"

    def _small_print(self) -> list[str]:
        assert self._imported is not None
        spec = self._imported.catalog.spec
        notes = (*map(_for_the_app, self._imported.notes), spec.credit, spec.notice)
        return [plain(note) for note in notes if note]

    def _try(self, edits: Edits | None) -> None:
        if edits is not None and not self._busy:
            self._busy = True
            self.run_worker(self._read(edits))

    async def _read(self, edits: Edits | None) -> None:
        """With no `edits`, those that are remembered. If new ones fail, the earlier ones stand."""
        share, ways = 0.0, {}

        def report(done: int, total: int) -> None:
            nonlocal share
            share = done / max(total, 1)

        def show_progress() -> None:
            self._progress.display = True
            self._progress.update(total=1, progress=share)

        ticking = self.set_interval(_TICK, show_progress)
        try:
            if edits is None:
                edits = self._edits = await asyncio.to_thread(self._catalogs.edits, self._path)
            read = self._catalogs.read
            self._show(await asyncio.to_thread(read, self._path, progress=report, edits=edits))
            self._edits = edits
        except (UserError, OSError) as error:
            if isinstance(error, AmbiguousFile) and edits is not None:
                ways = {label: edits.settled(way) for label, way in error.ways.items()}
                if self._imported is not None:
                    ways["Leave it as it was"] = self._edits
            said = _without_flags(str(error)) if ways else _for_the_app(str(error))
            self._status.update(inked(plain(said), "strong" if ways else "bad"))
        ticking.stop()
        self._busy = self._progress.display = False
        self._offer(ways)

    def _offer(self, ways: dict[str, Edits]) -> None:
        self._ways = list(ways.values())
        self._way_list.set_options(Content(plain(label)) for label in ways)
        self._way_list.highlighted, self._way_list.display = 0, bool(ways)
        readable = self._imported is not None and not ways
        for part in (self._table, self._detail, self._notes):
            part.set_class(not readable, "hidden")
        self._table.disabled = not readable  # a hidden table would still take keys
        self.set_focus(self._way_list if ways else self._table if readable else None)
        self.refresh_bindings()

    def _show(self, imported: Imported) -> None:
        self._imported, table, row = imported, self._table, self._table.cursor_row
        count = items(imported.catalog, len(imported.catalog))
        self._status.update(inked(f"{count}, understood like this:", "strong"))
        self._notes.update(inked("\n".join(self._small_print()), "note"))
        room = min(self.app.size.width // 3, _LONGEST_HEADER)
        rows = [
            (clip(line.column, room), line.role, line.better_end, _without_flags(line.detail))
            for line in imported.readings
        ]
        table.clear(columns=True)
        # Textual measures columns after it has drawn them, and may keep that drawing.
        for cells in zip(("Column", "Read as", "Better", "Values"), *rows, strict=True):
            table.add_column(cells[0], width=max(map(cell_len, cells)))
        for line, cells in zip(imported.readings, rows, strict=True):
            style = "dim" if line.role == "left out" else ""
            table.add_row(*(Text(plain(cell), style) for cell in cells))
        table.move_cursor(row=row)
        self.on_resize()


def _without_flags(message: str) -> str:
    """Where the app itself offers the ways out."""
    return _ADVICE_ON_A_FLAG.sub("", message).rstrip()


def _for_the_app(message: str) -> str:
    """Says where a flag can be typed."""
    return _ADVICE_ON_A_FLAG.sub(r"With `pickwise catalog add`: \g<0>", message)


def _changes(edits: Edits, line: Reading) -> list[Alternative[Edits]]:
    switch = "Use this column" if line.role == "left out" else "Leave it out"
    changes = [Alternative(switch, edits.switched(line))]
    if line.role != "name":
        changes.append(Alternative("Name the items by it", edits.with_name(line)))
    ends: tuple[Better, ...] = ("lower", "higher", "neither") if line.better else ()
    for end in ends:
        said = replace(line, better=end).better_end or "neither"
        note = "as now" if end == line.better else ""
        changes.append(
            Alternative(f"{said.capitalize()} is better", edits.with_better(line, end), note)
        )
    for kind in line.kinds:
        note = "as now" if kind == line.role else _KINDS.get(kind, "")
        changes.append(Alternative(f"Read as {kind}", edits.with_kind(line, kind), note))
    return changes
