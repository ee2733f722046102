"""Small parts that stand beside the cards: charts, rankings and lists."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

from catalog.model import Catalog
from catalog.words import tr
from engine.sessions.ranking import Ranked
from tui.phrases.items import full_name, subtitle
from tui.phrases.progress import Said
from tui.widgets.lines import Line, Span, apart, boxed, clickable, clip, length

_WATCHED = 10  # places; lower down, movement is only noise
_ROOM_FOR_MORE = 44
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def panel(
    title: str, lines: Sequence[Line], width: int, height: int, foot: Line | None = None
) -> list[Line]:
    return boxed(lines, width, height, [Span(title, "strong")], foot)


def shrinking(counts: Sequence[int], most: int, width: int, height: int = 1) -> list[Line]:
    """The latest counts as columns, on a square-root scale so that the last few steps show too."""
    labelled = height > 2
    thick, step = (4, 5) if labelled else (1, 1)
    counts, height = counts[-max(width // step, 1) :], height - labelled
    shares = (math.sqrt(count / max(most, count, 1)) for count in counts)
    tops = [max(round(share * height * 8), 1) for share in shares]
    lines = []
    for y in reversed(range(height)):
        blocks = (_EIGHTHS[min(max(top - 8 * y, 0), 8)] * thick for top in tops)
        lines.append([Span("".join(block.ljust(step) for block in blocks), "bar")])
    figures = (str(count) if count < 10_000 else f"{count // 1000}k" for count in counts)
    return [*lines, [Span(f"{figure:^4} ", "muted") for figure in figures]] if labelled else lines


def ranking(
    catalog: Catalog,
    ranks: Sequence[Ranked],
    before: Sequence[int],
    marked: Collection[int],
    width: int,
    click: Callable[[int], object],
) -> list[Line]:
    """Numbered names, with how far each has moved."""
    lines, names = [], Counter(catalog.names[ranked.row] for ranked in ranks)
    for place, (row, rank, _) in enumerate(ranks):
        name = full_name(catalog, row) if names[catalog.names[row]] > 1 else catalog.names[row]
        number = Span(f"{rank:>{len(str(len(ranks)))}} ", "title" if rank == 1 else "muted")
        line = [number, Span(name, "strong" if row in marked else "text")]
        more = Span(f"  {subtitle(catalog, row, width - 6 - length(line))}", "muted")
        if width >= _ROOM_FOR_MORE and length([*line, more]) <= width - 4:
            line.append(more)
        line = apart(line, _movement(row, place, before), width)
        lines.append(clickable(line, partial(click, row)))
    return lines


def _movement(row: int, place: int, before: Sequence[int]) -> Line:
    if not before or place >= _WATCHED or (row in before and before.index(row) == place):
        return []
    if row not in before:
        return [Span("▲", "good")]
    moved = before.index(row) - place
    return [Span(f"▲{moved}", "good") if moved > 0 else Span(f"▼{-moved}", "muted")]


def steps(said: Sequence[Said], width: int, height: int) -> list[Line]:
    """A panel of the latest answers."""
    lines = []
    for number, (answer, over) in enumerate(said, 1):
        line = [Span(f"{number:>2} ", "muted"), Span(answer)]
        roomy = over and length(line) + 20 < width
        lines.append(
            [*line, Span("  " + tr("over {others}", others=over), "muted")] if roomy else line
        )
    empty = [[Span(tr("None yet."), "muted")]]
    return panel(tr("Your answers"), lines[-(height - 2) :] or empty, width, height)


def breadcrumbs(said: Sequence[Said], width: int) -> Line:
    """The latest answers on one line, with runs of the same one counted."""
    runs: list[tuple[str, int]] = []
    for text, _ in said:
        again = runs.pop()[1] if runs and runs[-1][0] == text else 0
        runs.append((text, again + 1))
    line: Line = []
    for text, count in reversed(runs):
        times, joint = f" ×{count}" if count > 1 else "", " › " if line else ""
        crumb = Span(clip(text, width - 10) + times + joint, "muted")
        if line and length([crumb, *line]) > width - 4:
            return [Span("… › ", "muted"), *line]
        line.insert(0, crumb)
    return line
