"""The posteriors along one session, kept so that an answer or an undo costs about one update."""

from collections.abc import Sequence

from engine.evidence import Evidence
from engine.strategies.belief.posterior import Posterior


class Timeline:
    def __init__(self, opening: Posterior) -> None:
        self._evidence: list[Evidence] = []
        self._kept = {0: opening}  # by how much of that evidence each has seen

    def after(self, evidence: Sequence[Evidence]) -> Posterior:
        evidence = list(evidence)
        if evidence != self._evidence[: len(evidence)]:
            same = [a is b or a == b for a, b in zip(evidence, self._evidence, strict=False)]
            shared = [*same, False].index(False)
            self._kept = {n: kept for n, kept in self._kept.items() if n <= shared}
            self._evidence = evidence
        known = max(n for n in self._kept if n <= len(evidence))
        posterior = self._kept[known]
        for length in range(known + 1, len(evidence) + 1):
            posterior = posterior.after(evidence[length - 1])
            # They thin out with age: the more often 2 divides a length, the longer it stays.
            self._kept = {
                n: p for n, p in self._kept.items() if not n or abs(length - n) <= 2 * (n & -n)
            }
            self._kept[length] = posterior
        return posterior
