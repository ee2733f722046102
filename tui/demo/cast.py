"""A demo as an asciicast, version 2: https://docs.asciinema.org/manual/asciicast/v2/"""

import json
from collections.abc import Sequence

from rich.control import Control
from rich.segment import Segment

from engine.demos.rehearsal import Performance
from tui.demo.film import Shot
from tui.demo.narration import caption


def asciicast(performance: Performance, shots: Sequence[Shot], speed: float) -> str:
    """Each step starts with a marker, which players can pause on or jump to."""
    events = [(0.0, "o", str(Control.clear()) + str(Control.show_cursor(False)))]
    time, beat = 0.0, -1
    shown: dict[int, str] = {}
    for shot in shots:
        lines = dict(enumerate(map(_ansi, shot.still.lines)))
        changed = (
            f"{Control.move_to(0, y)}{line}" for y, line in lines.items() if line != shown.get(y)
        )
        if output := "".join(changed):
            events.append((time, "o", output))
        if shot.beat != beat:
            said = caption(performance.catalog, performance.beats[shot.beat])
            events.append((time, "m", " ".join(said.split())))
        time, beat, shown = round(time + shot.seconds / speed, 4), shot.beat, lines
    events.append((time, "o", str(Control.show_cursor(True))))  # keeps the last screen up till then
    first = shots[0].still.lines
    header = {
        "version": 2,
        "width": Segment.get_line_length(first[0]),
        "height": len(first),
        "duration": time,
        "title": performance.script.title,
        "env": {"TERM": "xterm-256color"},
    }
    return "".join(f"{json.dumps(record)}\n" for record in (header, *events))


def _ansi(line: list[Segment]) -> str:
    return "".join(style.render(text) if style else text for text, style, _ in line)
