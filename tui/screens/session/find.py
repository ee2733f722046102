"""Find: a few cards a round, and what the picks have taught so far."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from catalog.words import tr
from engine.sessions.answers import AnyAnswer
from engine.sessions.log import FEWEST_CARDS, MOST_CARDS
from engine.strategies.critiquing import directions
from tui.phrases import progress
from tui.phrases.items import capital, full_name
from tui.screens.session.stage import ON_AN_ITEM, Stage
from tui.widgets import panels
from tui.widgets.cards import STACK_BELOW, Hand
from tui.widgets.lines import (
    Line,
    Span,
    apart,
    beside,
    clickable,
    clip,
    length,
    paragraph,
    shares,
    sized,
)

_SHORTEST_PANEL = 8
_SHORTEST_MAP = 14
_SHORTEST_NAME = 12  # cells, for the suggestion
_TWO_NOTES_FROM = 12  # lines


def has_panels(width: int, height: int) -> bool:
    """Whether a window has room for panels under the cards."""
    return width >= 100 and height >= 30


class Find(Stage):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(
                "hint",
                f"explain_numbers({count})",
                "pick",
                key_display=f"1-{count}",
                tooltip="Pick the one you like best, or click it",
            )
            for count in range(FEWEST_CARDS, MOST_CARDS + 1)
        ),
        Binding("left,up", "move(-1)", key_display="← →", tooltip="Move among the cards"),
        Binding("right,down,tab", "move(1)"),
        Binding("enter,space", "enter", tooltip="Pick the card that you moved to"),
        Binding("a", "accept", "that's the one", tooltip="Finish with your pick"),
        Binding("y", "take_suggestion", tooltip="Finish with the one that I suggest"),
        Binding("n", "none", "none", tooltip="None of these: turn them all down"),
        Binding("t", "tweak", "tweak", tooltip="Ask for one like it, but different"),
        *ON_AN_ITEM,
    ]

    def state(self, width: int) -> tuple[str, str]:
        name, meaning = progress.phase(self.scene.display)
        more = f"{name}: {meaning}" if width >= 76 else capital(meaning) if width >= 56 else name
        return tr("Round {round}", round=self.scene.display.cycle), more

    def question(self, width: int) -> str:
        if len(self.rows) == 1:
            ways = tr("This is the only one left. Is it the one?"), tr("Is this the one?")
        elif self.scene.display.carried:
            ways = tr("Is one of these better? If not, pick yours again."), tr("Which is best now?")
        else:
            ways = tr("Which of these appeals most? A hunch is enough."), tr("Which appeals most?")
        return ways[0] if len(ways[0]) <= width else ways[1]

    def about(self) -> str:
        return tr(
            "Pick the card that appeals most; you need not say why. Bright rows are where the "
            "cards differ. Against your last pick, ▲ ▼ mean more or less, and ✓ ✗ better or worse."
        )

    def allowed(self) -> dict[str, bool]:
        offers = self.rules.offers
        picking = offers("pick") or offers("critique")
        return {
            **super().allowed(),
            **dict.fromkeys(("explain_numbers", "move"), picking),
            "accept": offers("accept"),
            "take_suggestion": offers("accept") and self.scene.suggested is not None,
            "none": offers("none"),
            "tweak": offers("critique") and bool(self.catalog.compared),
        }

    def choose(self, row: int) -> None:
        offers = self.rules.offers
        if offers("critique") and (self.scene.strategy == "critique" or not offers("pick")):
            self._tweak(row)
        elif offers("pick"):
            self.send("pick", row)

    def action_move(self, step: int) -> None:
        start = min(-step, 0) if self.cursor is None else self.cursor
        self.cursor = (start + step) % len(self.rows)
        self.sheet.redraw()

    def action_enter(self) -> None:
        if self.prompt:
            super().action_enter()
        elif self.cursor is not None:
            self.choose(self.rows[self.cursor])
        else:
            display = self.scene.display
            self.cursor = display.shown.index(display.carried) if display.carried else 0
            self.say(
                tr(
                    "Enter again picks card {number}. ← → move; its number picks a card too.",
                    number=self.cursor + 1,
                ),
                "cursor",
            )

    def action_accept(self) -> None:
        if self.cursor is None and self.scene.display.carried:
            self.send("accept", self.scene.reference)
        else:
            self.which(tr("Which one is it?"), partial(self.send, "accept"))

    def action_take_suggestion(self) -> None:
        self.send("accept", self.scene.suggested)

    def action_none(self) -> None:
        self.send("none")

    def action_tweak(self) -> None:
        self.which(tr("Like which one, but different?"), self._tweak)

    def body(self, width: int, height: int) -> list[Line]:
        hand = self._hand(width)
        if has_panels(width, height + 3):
            low = _SHORTEST_MAP if self.scene.map else _SHORTEST_PANEL
            tall = max(min(hand.tallest(), height - 1 - max(low, height // 4)), height // 2)
            below = self._panels(width, height - tall - 1)
            return [*hand.draw(width, tall), [Span(" "), *self._suggestion(width - 2)], *below]
        notes = [[Span(" "), *line] for line in self._notes(width - 2)]
        # One line fewer here may be one more on every stacked card.
        gains = hand.unused(width, height - 1) < hand.unused(width, height - 2)
        if len(notes) > 1 and (gains or height < _TWO_NOTES_FROM):
            notes = notes[1:] if self._suggestion(width) else notes[:1]
        if height < _TWO_NOTES_FROM and not hand.unused(width, height):
            # No line is spare, so only a suggestion is worth one.
            notes = notes if self._suggestion(width) else []
        return [*hand.draw(width, height - len(notes)), *notes]

    def _tweak(self, row: int) -> None:
        from tui.screens.tweak import tweak_chooser

        if not any(directions(column, row) for column in self.catalog.compared):
            self.send("pick", row)
        elif self.screen.is_active:
            or_pick = self.rules.offers("pick")
            chooser = tweak_chooser(self.catalog, row, self.scene.eligible, or_pick)
            self.app.push_screen(chooser, self._tweaked)

    def _tweaked(self, answer: AnyAnswer | None) -> None:
        if answer is not None:
            self.post_message(self.Replied(answer))

    def _hand(self, width: int) -> Hand:
        scene, cards = self.scene, []
        room = (
            width if width < STACK_BELOW and len(self.rows) < 4 else width // len(self.rows)
        ) - 5
        for number, (row, reason) in enumerate(
            zip(self.rows, scene.display.reasons, strict=True), 1
        ):
            if reason == "carried":
                cards.append(self.card(row, str(number), tr("your pick"), "accent"))
                continue
            card = self.card(
                row, str(number), tr("beats your pick") if row in scene.outright else ""
            )
            if self.rules.ranking and len(self.rows) > 1 and not card.tag:
                long, short = progress.REASONS[reason]
                card = replace(card, foot=[Span(long if len(long) <= room else short, "muted")])
            cards.append(card)
        called = tr("your pick") if scene.display.carried else tr("your last pick")
        if scene.reference is not None and not scene.answered:
            called = clip(self.catalog.names[scene.reference], 24)
        return Hand(self.catalog, cards, scene.reference, called, concerns=scene.concerns)

    def _suggestion(self, width: int) -> Line:
        insight, row = self.scene.insight, self.scene.suggested
        if insight is None or row is None or not self.rules.offers("accept"):
            return []
        name, take = full_name(self.catalog, row), [Span("  y", "key"), Span(" take ")]
        room, ways = width - length(take), progress.verdicts(insight)
        least = min(len(name), 2 * _SHORTEST_NAME)
        verdict = next((way for way in ways if len(way) + least <= room), ways[-1])
        line = [Span(verdict, "good"), *take, Span(clip(name, room - len(verdict)), "strong")]
        return clickable(line, self.action_take_suggestion if self.rules.listening else None)

    def _notes(self, width: int) -> list[Line]:
        """As many lines in every round, so that the cards keep their size."""
        scene, trail = self.scene, Line()
        if said := progress.trail(self.catalog, scene.standing):
            lead = Span(tr("So far:") + " ", "muted")
            trail = [lead, *panels.breadcrumbs(said, width - length([lead]))]
        if not scene.fitting:
            return [trail]
        fit = [self._still_fit()]
        if len(scene.fitting) > 2:
            fit += [Span(" "), *self._shrinking(width // 10, 1)[0]]
        taste = self._taste(width)
        fits = length([taste, *fit]) < width  # what was learned comes first
        return [apart([taste], fit if fits else [], width), self._suggestion(width) or trail]

    def _taste(self, room: int) -> Span:
        if (insight := self.scene.insight) is None:
            return Span("I learn from each pick.", "muted")
        if text := progress.learned(self.catalog, insight, room):
            return Span(text)
        return Span("No clear leaning yet.", "muted")

    def _still_fit(self) -> Span:
        *_, latest = self.scene.fitting.values()
        return Span(progress.still_fit(latest, int(self.scene.eligible.sum())), "muted")

    def _shrinking(self, width: int, height: int) -> list[Line]:
        counts = list(self.scene.fitting.values())
        return panels.shrinking(counts, int(self.scene.eligible.sum()), width, height)

    def _panels(self, width: int, height: int) -> list[Line]:
        scene, drawers = self.scene, [self.answers_panel]
        if self.rules.ranking:
            drawers.append(self._best_panel)
        if scene.fitting:
            drawers.insert(0, self._learned_panel)
        if scene.map:
            if len(drawers) > 2:
                drawers.remove(self.answers_panel)
            widths = [*shares(width // 2, len(drawers)), width - width // 2]
            drawers.append(self.map_panel)
        else:
            widths = shares(width, len(drawers))
        return beside([draw(w, height) for draw, w in zip(drawers, widths, strict=True)], widths)

    def _learned_panel(self, width: int, height: int) -> list[Line]:
        room, most = width - 4, 3 if height > _SHORTEST_PANEL else 2
        taste = self._taste(most * (room - 5))
        words = sized(paragraph(taste.text, room, taste.ink, most), most)
        chart = self._shrinking(room, min(height - 3 - most, 6))
        return panels.panel(
            "What I've learned", [*words, [self._still_fit()], *chart], width, height
        )

    def _best_panel(self, width: int, height: int) -> list[Line]:
        return panels.panel(
            "Best matches so far", self.ranked(width - 4, height - 2), width, height
        )
