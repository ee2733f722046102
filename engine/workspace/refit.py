"""Fits claimed crowd models, in a process of its own, given a database and its claimed rows."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from engine.strategies import crowd_fits
from engine.workspace.background import error_log
from engine.workspace.stored_crowd import StoredCrowd
from engine.workspace.workspace import Workspace


def refit(path: Path, claims: Sequence[int]) -> None:
    """`claims` are rows of `crowd_models`, one for each of the strategies' fits."""
    with Workspace(path, create=False) as workspace:
        for name, version, files, until in workspace.database.rows(
            "SELECT catalog, version, files, until FROM crowd_models WHERE model = ?", claims[:1]
        ):
            catalog = workspace.catalogs.version(name, version)
            crowd = StoredCrowd(workspace.database, catalog, msgspec.json.decode(files), until, {})
            for fit, claim in zip(crowd_fits(), claims, strict=True):
                crowd.fill(fit, claim)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    refit(database := Path(sys.argv[1]), [int(claim) for claim in sys.argv[2:]])
    error_log(database).unlink(missing_ok=True)
