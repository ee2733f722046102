"""How well the default study's arms suit simulated people on its first day, with no ratings.

    python -m benchmarks.pilot [--participants 200] [--seed 0]

A list's worth is the mean, over its first ten places, of the share of eligible places that the
person likes less: 0.5 by chance. Two fixed lists stand beside it: the one that everyone sees before
answering, and the best in hindsight, which is sorted by these very people's mean tastes.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from catalog.arrays import Floats
from engine.lab.studies.reading import LoadedStudy, load_study
from engine.lab.studies.simulation import Volunteer
from engine.lab.studies.templates import write_template
from engine.sessions.session import Session
from engine.workspace.workspace import Workspace

_TOP = 10


def pilot(
    workspace: Workspace, loaded: LoadedStudy, participants: int, seed: int
) -> dict[tuple[str, str], Floats]:
    """By phase and arm, a row for each person: their list's worth, then the two fixed lists'."""
    seen = defaultdict(list)
    for number in range(participants):
        volunteer = Volunteer(workspace, loaded, (seed, number))
        visit = volunteer.visit
        while (page := visit.page()) is not None:
            step = visit.study.route[visit.position]
            if step.id in ("second-list", "bookmark"):
                catalog, session = visit.catalog, visit.session
                appeal = volunteer.tastes[catalog.version].appeal
                worth = (appeal[:, None] > appeal[session.eligible]).mean(axis=1)
                lists = session.ranking(_TOP), _before_answering(session)
                rows = [[catalog.row(item) for item in listed] for listed in lists]
                seen[step.phase, visit.arm.name].append((worth * session.eligible, *rows))
            volunteer.answer(page)
    found = {}
    for (phase, arm), people in sorted(seen.items()):
        everyone = [worth for key in seen if key[0] == phase for worth, *_ in seen[key]]
        best = np.argsort(-np.mean(everyone, axis=0))[:_TOP]
        found[phase, arm] = np.array(
            [[worth[rows].mean() for rows in (*lists, best)] for worth, *lists in people]
        )
    return found


def _before_answering(session: Session) -> list[str]:
    options = replace(session.options, goal=session.goal)
    return Session.unsaved(session.catalog, options).ranking(_TOP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "pilot.db")) as workspace:
        workspace.database.rows("PRAGMA synchronous = OFF")
        write_template(Path(folder, "pilot.toml"), "pairwise")
        loaded = load_study(workspace, Path(folder, "pilot.toml"))
        found = pilot(workspace, loaded, given.participants, given.seed)
    print("| Phase | Arm | Own list | Before answering | Best fixed list | Gain over that, 95% |")
    print("|---|---|---|---|---|---|")
    for (phase, arm), worths in found.items():
        gains = worths[:, 0] - worths[:, 2]
        margin = 1.96 * gains.std(ddof=1) / len(gains) ** 0.5
        means = " | ".join(f"{mean:.2f}" for mean in worths.mean(axis=0))
        print(f"| {phase} | {arm} | {means} | {gains.mean():+.2f} ± {margin:.2f} |")


if __name__ == "__main__":
    main()
