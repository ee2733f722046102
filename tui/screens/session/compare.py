"""Compare: two cards, or one to rate, beside a ranking that moves with each answer."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from catalog.words import tr
from tui.phrases import progress
from tui.phrases.captions import distance
from tui.screens.session.stage import ON_AN_ITEM, STARS, Stage
from tui.widgets import panels
from tui.widgets.cards import STACK_BELOW, Hand
from tui.widgets.lines import Line, Span, beside, clickable, paragraph, sized

_RANKING_FROM = 12  # lines, where it goes under the cards


class Compare(Stage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "left", "prefer(0)", "left", tooltip="You prefer the left one; or press 1, or click it"
        ),
        Binding("right", "prefer(1)", "right", tooltip="You prefer the right one; or press 2"),
        Binding(
            "hint",
            "explain_stars",
            "stars",
            key_display="1-5",
            tooltip="Give it 1 to 5 stars, or click a star",
        ),
        Binding(
            "hint",
            "explain_numbers(2)",
            "rate",
            key_display="1-2",
            tooltip="Give one of them 1 to 5 stars, or click a star",
        ),
        Binding("equals_sign,e", "tie", "about equal", tooltip="You like both as much"),
        Binding("s", "skip", "can't say", tooltip="Skip; it counts for nothing"),
        Binding("r", "rate", "rate", tooltip="Give one of them 1 to 5 stars, or click a star"),
        Binding("a", "finish", "finish", tooltip="Stop here; you have said enough"),
        Binding("enter", "enter"),
        *ON_AN_ITEM,
    ]

    @property
    def _is_pair(self) -> bool:
        return len(self.rows) == 2

    def state(self, width: int) -> tuple[str, str]:
        doing = tr("Comparing") if self._is_pair else tr("Rating")
        if (left := self.scene.questions_left) is not None:
            doing = progress.questions_left(left) if width >= 60 else f"~{left} left"
        return tr("Round {round}", round=self.scene.display.cycle), doing

    def question(self, width: int) -> str:
        if not self._is_pair:
            return tr("How much do you like this one? 1 is not at all, 5 is a lot.")
        picking = self.rules.offers("pick")
        ask = tr("Which do you prefer?") if picking else tr("Rate any that you know.")
        if apart := distance(self.catalog, *self.rows):
            return f"{ask} {tr('They are {distance} apart.', distance=apart)}"
        return ask

    def about(self) -> str:
        return tr(
            "Say which you prefer; you need not say why. Bright rows are where the two differ, "
            "and ✓ ✗ mean better or worse. Finish whenever you like."
        )

    def allowed(self) -> dict[str, bool]:
        offers, pair = self.rules.offers, self._is_pair
        return {
            **super().allowed(),
            "prefer": pair and offers("pick"),
            "tie": pair and offers("tie"),
            "skip": offers("skip"),
            "explain_stars": offers("rate") and not pair,
            "explain_numbers": offers("rate") and not offers("pick"),
            "rate": offers("rate") and pair and offers("pick"),
            "finish": offers("accept"),
        }

    def choose(self, row: int) -> None:
        if self._is_pair and self.rules.offers("pick"):
            self.send("pick", row)
        elif self.rules.offers("rate"):
            self.ask_stars("rate", row)

    def action_number(self, at: int) -> None:
        if self._is_pair or self.prompt:
            super().action_number(at)
        elif at + 1 in STARS and self.rules.offers("rate"):
            self.send("rate", self.rows[0], at + 1)

    def action_enter(self) -> None:
        if self.prompt:
            super().action_enter()
        elif self._is_pair:
            self.action_explain_numbers(2)
        else:
            self.action_explain_stars()

    def action_explain_stars(self) -> None:
        self.say(tr("Give it 1 to 5 stars, or click a star"), "cursor")

    def action_prefer(self, at: int) -> None:
        self.send("pick", self.rows[at])

    def action_tie(self) -> None:
        self.send("tie")

    def action_skip(self) -> None:
        self.send("skip")

    def action_rate(self) -> None:
        self.which(tr("Give stars to which one?"), partial(self.ask_stars, "rate"))

    def action_finish(self) -> None:
        if not self.rules.result:
            self.action_done()
        elif self.scene.ranks:
            self.send("accept", self.scene.ranking[0])
        else:
            self.say("There is no ranking until you have answered once.")

    def body(self, width: int, height: int) -> list[Line]:
        hand = self._hand()
        if not self.rules.ranking or (width < STACK_BELOW and height < _RANKING_FROM):
            return self.over_panel(hand, width, height)
        if width < STACK_BELOW:
            low = 5 if height >= 15 else 3
            return [*hand.draw(width, height - low, len(self.rows)), *self._ranking(width, low)]
        side = max(26, width * 3 // 10 if self._is_pair else width // 3)
        left = self.over_panel(hand, width - side, height)
        return beside([left, self._ranking(side, height)], [width - side, side])

    def _hand(self) -> Hand:
        cards = []
        for number, row in enumerate(self.rows, 1):
            tag = tr("beats the other") if row in self.scene.outright else ""
            card = self.card(row, str(number) if self._is_pair else "", tag)
            cards.append(
                replace(card, foot=self._stars(row)) if self.rules.offers("rate") else card
            )
        return Hand(self.catalog, cards, paired=self._is_pair, concerns=self.scene.concerns)

    def _stars(self, row: int) -> Line:
        line: Line = []
        for count in STARS:
            lit = count <= self.scene.stars.get(row, 0)
            number = "" if self._is_pair else f" {count}"
            star = [Span(f" {number}" if line else number, "key")]
            star.append(Span("★", "title") if lit else Span("☆"))
            rate = partial(self.send, "rate", row, count)
            line += clickable(star, rate if self.rules.listening else None)
        return line

    def _ranking(self, width: int, height: int) -> list[Line]:
        insight, room, advice = self.scene.insight, width - 4, ""
        # Someone who is putting a list in order is not done once its top is known.
        if insight and self.scene.questions_left is None:
            if insight.settled:
                advice = "More questions are unlikely to change the top. Press a to finish."
            elif insight.good_enough:
                advice = "Nothing unseen is likely to be clearly better. Press a to finish."
        verdict = paragraph(advice, room, "good", max(height - 3, 1))
        count = height - 2 - len(verdict)
        rows = sized(self.ranked(room, count, self.scene.ranked_before), count)
        return panels.panel("Your ranking", [*rows, *verdict], width, height)
