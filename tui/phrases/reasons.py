"""Why each item stands where it does in a ranking."""

from collections import Counter
from collections.abc import Sequence

from catalog.model import Catalog
from engine.evidence import Choice, Tie
from engine.sessions.ranking import Ranked
from engine.sessions.results import Results, results_of, voices
from engine.sessions.session import Session
from engine.sessions.shortlist import TradeOff, trade_offs
from tui.phrases import captions, progress
from tui.phrases.items import listed

_EXPLAINED = 2000  # items
_MOST_PHRASES = 3


def results(session: Session, *others: Session, top: int | None = None) -> Results:
    """A session's ranking with its reasons; with others, their joint ranking."""
    return results_of([session, *others], top, reasons)


def reasons(sessions: Sequence[Session], ranking: Sequence[Ranked]) -> list[str]:
    ranking = ranking[:_EXPLAINED]
    if len(sessions) > 1:
        names = [voice.name for voice in voices(sessions)]
        return [_together(names, ranked.places) for ranked in ranking]
    (session,), (first, *others) = sessions, (ranked.row for ranked in ranking)
    catalog = session.catalog
    if not catalog.compared:
        return _records(session, [first, *others])
    eligible = int(session.eligible.sum())
    grounds = progress.why(catalog, first, session.standing, session.insight(), eligible)
    weighed = zip(others, trade_offs(session, others, first), strict=True)
    against = (_against(catalog, row, first, trade_off) for row, trade_off in weighed)
    return [" ".join(grounds), *against]


def _together(names: Sequence[str], places: Sequence[int]) -> str:
    if max(places) == 1:
        return "First for everybody."
    best, floor = min(places), f"Nobody puts it below number {max(places):,}."
    keenest = listed([name for name, place in zip(names, places, strict=True) if place == best])
    if best == max(places):
        return floor
    return f"{floor} It is {'first' if best == 1 else 'highest'} for {keenest}."


def _records(session: Session, rows: Sequence[int]) -> list[str]:
    """A plain list has nothing to go by but the answers."""
    evidence = [*session.background.past, *session.evidence]
    choices = [piece for piece in evidence if isinstance(piece, Choice)]
    tallies = {
        "won": Counter(choice.winner for choice in choices for _ in choice.over),
        "tied": Counter(row for tie in evidence if isinstance(tie, Tie) for row in tie.items),
        "lost": Counter(row for choice in choices for row in choice.over),
    }
    records = ([f"{did} {n[row]}" for did, n in tallies.items() if n[row]] for row in rows)
    return [f"It {listed(record)}." if record else "Not compared yet." for record in records]


def _against(catalog: Catalog, row: int, first: int, trade_off: TradeOff) -> str:
    labels = ("Gains", "Loses", "Differs")
    said = [
        f"{label}: {'; '.join(captions.trade_off(catalog, row, first, features[:_MOST_PHRASES]))}."
        for label, features in zip(labels, trade_off, strict=True)
        if features
    ]
    return " ".join(said[:2]) or "The same as the first in all that is compared."
