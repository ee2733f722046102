"""How find ends: the choice, or the best there was when nothing is left, and the runners-up."""

from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from catalog.text import counted
from tui.phrases import progress
from tui.phrases.captions import summary
from tui.phrases.items import blurb, full_name, subtitle, value
from tui.screens.session.stage import ON_AN_ITEM, Stage
from tui.widgets import panels
from tui.widgets.cards import STACK_BELOW, Hand
from tui.widgets.lines import Line, Span, beside, clickable, length, paragraph, shares

_NUMBERED = 9  # places that have a key


class Result(Stage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "done", "done", tooltip="Leave with this choice"),
        Binding("a", "take", "take it", tooltip="Finish with this one; a number takes a runner-up"),
        *ON_AN_ITEM,
    ]

    @property
    def _chosen(self) -> bool:
        return self.scene.display.choice is not None

    @property
    def rows(self) -> list[int]:
        """The choice, or the pick still standing when the cards ran out; then the runners-up."""
        first = self.scene.display.choice or self.scene.display.carried
        lead = [self.catalog.row(first)] if first else []
        return list(dict.fromkeys([*lead, *self.scene.ranking]))[:_NUMBERED]

    def state(self, width: int) -> tuple[str, str]:
        rounds = counted(max(self.scene.display.cycle - 1, 1), "round")
        return "Found" if self._chosen else "Nothing left to ask", rounds

    def question(self, width: int) -> str:
        if self._chosen:
            return f"Your choice: {full_name(self.catalog, self.rows[0])}"
        return "That's all there is. This one suits you best: take it?"

    def about(self) -> str:
        return "Your best match, and how each runner-up differs from it. It is all saved."

    def allowed(self) -> dict[str, bool]:
        return {**super().allowed(), "done": self._chosen, "take": not self._chosen}

    def choose(self, row: int) -> None:
        if self._chosen:
            self.show_details(self.rows, row)
        else:
            self.send("accept", row)

    def action_take(self) -> None:
        self.choose(self.rows[0])

    def action_details(self) -> None:
        self.show_details(self.rows, self.rows[0])

    def action_bookmark(self) -> None:
        self.post_message(self.Bookmarked(self.rows[0]))

    def body(self, width: int, height: int) -> list[Line]:
        tag = "your choice" if self._chosen else "best match"
        card = self.card(self.rows[0], tag=tag, ink="accent")
        hand = Hand(self.catalog, [card], concerns=self.scene.concerns)
        if width < STACK_BELOW:
            tall = min(height // 3 + 1, 9)
            return [*hand.draw(width, tall), *self._grounds(width, height - tall)]
        widths = shares(width, 2)
        left = self.over_panel(hand, widths[0], height)
        return beside([left, self._grounds(widths[1], height)], widths)

    def _grounds(self, width: int, height: int) -> list[Line]:
        scene, why = self.scene, list[Line]()
        eligible = int(scene.eligible.sum())
        for ground in progress.why(
            self.catalog, self.rows[0], scene.standing, scene.insight, eligible
        ):
            lines = paragraph(ground, width - 4)
            if len(why) + len(lines) <= max(height // 2 - 3, 1):
                why += lines
        above = panels.panel("Why", why, width, len(why) + 2) if why and height > 7 else []
        rest = height - len(above)
        return above + panels.panel(
            "Runners-up", self._runners_up(width - 4, rest - 2), width, rest
        )

    def _runners_up(self, width: int, height: int) -> list[Line]:
        first, *others = self.rows
        if not others:
            return paragraph("There are none.", width, "muted")
        roomy = height >= 6 and self.catalog.compared
        each = min(max((height + 1) // len(others), 2), 5) if roomy else 1
        called = "your choice" if self._chosen else "the best match"
        concerns = self.scene.concerns
        lines: list[Line] = []
        for place, row in enumerate(others[: (height + (each > 2)) // each], 2):
            name = [Span(f"{place} ", "key"), Span(full_name(self.catalog, row), "strong")]
            warnings = concerns.warnings(self.catalog, [row])
            name += [Span(f"  {value(column, row)}", "bad") for column in warnings]
            more = Span(f"  {subtitle(self.catalog, row)}", "muted")
            unlike = summary(self.catalog, row, first, called, width + 3, concerns=concerns)
            note = blurb(self.catalog, row) if each > 3 else ""
            entry = [[*name, more] if length([*name, more]) <= width else name]
            entry += [[Span(f"  {unlike}", "accent")], [Span(f"  {note}", "note")], [], []]
            click = partial(self.choose, row) if self.rules.listening else None
            lines += [clickable(line, click) for line in entry[:each]]
        return lines
