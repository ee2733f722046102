"""The benchmarks' Markdown tables."""

from collections.abc import Iterable, Sequence


def print_markdown(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headers, ["---"] * len(headers), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
