"""CPU time of steering, coming back and finishing, on small and large inputs, as Markdown."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.generated import generated_catalog
from benchmarks.markdown import print_markdown
from catalog.bundled import load_bundled
from catalog.model import Catalog
from engine.library import Store, open_catalog
from engine.sessions.results import shortlist_of
from engine.sessions.session import Session
from engine.sessions.sorting import questions_left
from tui.phrases.reasons import reasons, results

_REPEATS = 3


def milliseconds(work: Callable[[], object], then: Callable[[], object] = lambda: None) -> str:
    times = []
    for _ in range(_REPEATS):
        began = time.process_time()
        work()
        times.append(1000 * (time.process_time() - began))
        then()
    return f"{median(times):,.1f}"


def played(session: Session, picks: int) -> Session:
    for _ in range(picks):
        if not session.display.done:
            session.pick(min(session.display.shown))
    return session


def after_ten_picks(store: Store, catalog: Catalog) -> dict[str, str]:
    """A pick is the baseline."""
    session, other = (played(store.start(catalog, seed=s, learn=False), 10) for s in (0, 1))
    return {
        "A pick": milliseconds(lambda: played(session, 1), session.undo),
        "`dismiss`": milliseconds(lambda: session.dismiss(session.display.shown[1]), session.undo),
        "`steer`": milliseconds(lambda: session.steer(query={"price": "low"}), session.undo),
        "The shortlist": milliseconds(lambda: shortlist_of(session, (), reasons)),
        "Results, top 10": milliseconds(lambda: results(session, top=10)),
        "Joint results, top 10": milliseconds(lambda: results(session, other, top=10)),
        "Results, all": milliseconds(lambda: results(session)),
    }


def long_sessions(store: Store) -> Iterator[tuple[str, str]]:
    options = {"mode": "compare", "user": "Ann", "crowd": "none", "seed": 0}
    resumed = store.resume(played(store.start("whisky", **options), 600).id)
    resumed.insight()
    yield (
        "Undo and rank, after resuming 600",
        milliseconds(lambda: (resumed.undo(), resumed.ranking(10))),
    )
    yield "`dismiss`, after 600", milliseconds(lambda: resumed.dismiss(resumed.display.shown[0]))
    for _ in range(14):
        played(store.start("whisky", strategy="gamma", **options), 100)
    yield "A start with 2,000 past answers", milliseconds(lambda: store.start("whisky", **options))
    names = open_catalog([f"Name {number}" for number in range(200)])
    sorting = played(Session.start(names, mode="compare", seed=0), 300)
    yield "A pick, 300 into a list of 200", milliseconds(lambda: played(sorting, 1))
    yield "Its count of questions left", milliseconds(lambda: questions_left(sorting))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "sessions.db")) as store:
        catalogs = load_bundled("whisky"), generated_catalog(100_000)
        small, large = (after_ten_picks(store, catalog) for catalog in catalogs)
        headers = ["After ten picks", "Whisky, ms", "100,000 items, ms"]
        print_markdown(headers, [(what, small[what], large[what]) for what in small])
        print_markdown(["Long sessions", "ms"], long_sessions(store))


if __name__ == "__main__":
    main()
