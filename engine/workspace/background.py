"""Starting the process that refits a big crowd's models, and hearing of its failure."""

import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path


def error_log(database: Path) -> Path:
    """What the latest refit wrote to stderr. One that succeeds deletes it."""
    return database.with_name(f"{database.name}.refit.log")


def failure_note(database: Path) -> str | None:
    with suppress(OSError):
        if (log := error_log(database)).stat().st_size:
            return (
                "Training in the background failed, so sessions use an older crowd model."
                f" {log} says why. Mend that, or delete the log to hide this."
            )
    return None


def start_refit(database: Path, claims: list[int]) -> threading.Thread:
    """A process, since a thread would slow the answers and die with a short session.

    Gives the thread that waits for it.
    """
    log = error_log(database)
    log.unlink(missing_ok=True)  # it may be another account's
    log.touch(mode=0o600)
    with log.open("ab") as errors:
        refit = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "engine.workspace.refit",
                database.absolute(),
                *map(str, claims),
            ],
            cwd=Path(__file__).parents[
                2
            ],  # not the user's folder, where `engine` could be anything
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )

    def wait() -> None:
        if (status := refit.wait()) < 0:
            log.write_text(f"It was killed by signal {-status}, perhaps for want of memory.\n")

    (waiting := threading.Thread(target=wait, daemon=True)).start()
    return waiting
