"""Fitting again the crowd models that merging or erasing has dropped."""

from collections.abc import Callable, Iterable

from catalog.bundled import bundled_names, load_bundled
from engine.workspace.workspace import Workspace

Progress = Callable[[int, int], None] | None


def retrain(workspace: Workspace, catalogs: Iterable[str], progress: Progress) -> None:
    """Now, so that the next person need not wait. A name may be a path on another machine."""
    for name in sorted(set(catalogs)):
        is_bundled = name in bundled_names()
        catalog = load_bundled(name) if is_bundled else workspace.catalogs.known(name).previous
        if catalog is not None:
            workspace.crowds.train(catalog, progress)
