"""The order that a person stated outright, which a ranking must respect."""

from collections.abc import Callable, Sequence

import numpy as np

from catalog.arrays import Floats, Ints, Mask
from engine.evidence import Choice, Evidence, Tie
from engine.strategies.belief.tastes import Tastes
from engine.strategies.protocol import Setting

_SLIP = 0.5  # an earlier answer that all the rest contradicts by this much was a slip
_LONGEST_LIST = 1000


class StatedOrder:
    """Who beat whom, directly or through others. Of answers that form a circle, the newest hold.

    The latest choice always counts, and earlier ones if `stands` says so of a winner and a loser.
    With `ties`, items that were called equal share all their wins and losses.
    """

    def __init__(
        self,
        evidence: Sequence[Evidence],
        ties: bool,
        stands: Callable[[Choice, int], bool] = lambda choice, _: choice.mode == "compare",
    ) -> None:
        pairs: list[tuple[int, int, bool]] = []
        for piece in reversed(evidence):
            if isinstance(piece, Tie) and ties:
                pairs += [(piece.items[0], other, True) for other in piece.items[1:]]
            elif isinstance(piece, Choice):
                losers = [loser for loser in piece.over if not pairs or stands(piece, loser)]
                pairs += [(piece.winner, loser, False) for loser in losers]
        rows = dict.fromkeys(row for pair in pairs for row in pair[:2])
        self.place = {row: at for at, row in enumerate(rows)}
        self.beats = np.eye(len(rows), dtype=bool)
        for winner, loser, is_tie in pairs:
            above, below = self.place[winner], self.place[loser]
            if not (self.beats[below, above] or self.beats[above, below]):
                self.beats[self.beats[:, above]] |= self.beats[below]
                if is_tie:
                    self.beats[self.beats[:, below]] |= self.beats[above]

    @classmethod
    def under(cls, tastes: Tastes, evidence: Sequence[Evidence], ties: bool) -> "StatedOrder":
        """Without the slips. In a search, all but fans err too often for early picks to bind."""

        def stands(choice: Choice, loser: int) -> bool:
            is_slip = tastes.liking[loser] - tastes.liking[choice.winner] >= _SLIP
            return not is_slip and (choice.mode == "compare" or tastes.fans > 0.5)

        return cls(evidence, ties, stands)

    def among(self, rows: Ints) -> Mask:
        """Rows × rows: whether one is at least as good as the other."""
        at = np.array([self.place.get(row, -1) for row in rows.tolist()])
        beats = np.pad(self.beats, (0, 1))[np.ix_(at, at)]
        return np.asarray(beats | np.eye(len(rows), dtype=bool))

    def decided(self, rows: Ints) -> Mask:
        """Rows × rows: whether the answers so far settle a pair."""
        beats = self.among(rows)
        return np.asarray(beats | beats.T)

    def honoured(self, scores: Floats) -> Floats:
        """The scores, but a winner and loser that were the wrong way round meet halfway."""
        rows = list(self.place)
        if not rows:
            return scores
        own = scores[rows]
        ceiling = np.where(self.beats, own[:, None], np.inf).min(axis=0)
        floor = np.where(self.beats, own[None, :], -np.inf).max(axis=1)
        scores = scores.astype(float)
        scores[rows] = (ceiling + floor) / 2 + 1e-9 * self.beats.sum(axis=1)
        return scores


def unfinished_order(setting: Setting) -> list[Evidence]:
    """A profile's earlier comparisons of a plain list, if they leave something to ask.

    They then stand, as when names were added. One who returns to a sorted list wants to sort again.
    """
    rows = np.flatnonzero(setting.eligible)
    if setting.catalog.compared or len(rows) > _LONGEST_LIST:
        return []
    earlier = [e for e in setting.past if isinstance(e, Choice | Tie) and e.mode == "compare"]
    return [] if StatedOrder(earlier, ties=True).decided(rows).all() else list(earlier)
