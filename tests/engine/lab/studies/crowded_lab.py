"""Runs many kiosks at once on one new database, and kills some: `crowded_lab.py FOLDER`.

Each kiosk notes every answer in FOLDER/N.log once it has been acknowledged.
"""

import multiprocessing
import sys
import time
from pathlib import Path

from catalog.bundled import load_bundled
from engine.lab.studies.pages import Cards, Form
from engine.lab.studies.reading import LoadedStudy, read_study
from engine.lab.studies.visit import Visit
from engine.sessions.session import Session
from engine.workspace.workspace import Workspace

KIOSKS, KILLED, PICKS = 32, 8, 5


def kiosk(folder, number, loaded, start):
    start.wait()
    with Workspace(folder / "lab.db") as workspace, (folder / f"{number}.log").open("w", 1) as log:
        visit = Visit(workspace, loaded)
        while page := visit.page():
            # Those to be killed keep answering until they are.
            picks = 300 if number < KILLED else PICKS
            for _ in range(picks if isinstance(page, Cards) else 0):
                item = visit.session.display.shown[0]
                visit.session.pick(item)
                print("pick", visit.session.id, len(visit.session.steps) - 1, item, file=log)
            is_form = isinstance(page, Form)
            visit.submit({question.key: 1 for question in page.questions} if is_form else True)
            print("step", visit.code, visit.position - 1, file=log)


def main(folder):
    study = read_study(folder / "lab.toml")
    loaded = LoadedStudy(study, {arm.name: load_bundled(study.catalog) for arm in study.arms}, {})
    Session.unsaved(loaded.catalogs["adaptive"], study.arms[0].options())  # warm the catalog once
    forking = multiprocessing.get_context("fork")  # so that nothing is imported 32 times
    start = forking.Barrier(KIOSKS)
    kiosks = [forking.Process(target=kiosk, args=(folder, n, loaded, start)) for n in range(KIOSKS)]
    for process in kiosks:
        process.start()
    while doomed := [number for number in range(KILLED) if kiosks[number].is_alive()]:
        for number in doomed:
            log = folder / f"{number}.log"
            if log.exists() and log.read_text().count("\n") > 2 * number:
                kiosks[number].kill()
        time.sleep(0.02)
    for process in kiosks:
        process.join()
        print(process.exitcode)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
