"""How recruiting stands. Nothing here reads an outcome, so looking can't bias when to stop."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from msgspec import Struct

from catalog.errors import UserError
from engine.lab.studies.codes import as_code
from engine.lab.studies.design import Study
from engine.lab.studies.reading import LoadedStudy
from engine.lab.studies.versions import cautions, design_of, present_version
from engine.store.studies import Participant
from engine.workspace.workspace import Workspace


class Group(Struct):
    """The participants of one arm or, in a crossover, of one order of the arms."""

    arm: str | None  # none: they have not reached an arm
    started: int
    finished: int
    excluded: int
    median_seconds: float | None  # of a finished visit


class StepCount(Struct):
    step: str
    period: int | None  # in a crossover
    finished: int
    stopped: int  # here for now, or for good
    median_seconds: float | None


class Status(Struct):
    study: str
    version: str
    simulated: bool
    participants: int
    counted: int  # finished, and not excluded
    target: int | None
    arms: list[Group]
    steps: list[StepCount]
    exclusions: dict[str, int]  # by reason
    notes: list[str]


def status(workspace: Workspace, loaded: LoadedStudy, simulated: bool = False) -> Status:
    """Of the present version or, until someone has joined that, of the latest."""
    present, rules = present_version(workspace, loaded), loaded.study.exclude
    counts = workspace.studies.head_counts(present.study, simulated)
    version, notes = present, [] if simulated else cautions(workspace, present)
    if counts and present.version not in counts:
        version = workspace.studies.version([*counts][-1])
        notes.append(f"The next participant begins version {present.version}, and a new count.")
    study, people = design_of(version), workspace.studies.participants(version.version, simulated)
    reasons = {person.code: study.exclusion(person, rules) for person in people}
    groups = []
    for order in (*study.orders, ()):
        theirs = [person for person in people if person.arms == order]
        times = [person.seconds for person in theirs if study.finished(person)]
        excluded = sum(reasons[person.code] is not None for person in theirs)
        if order or theirs:
            name = " → ".join(order) or None
            groups.append(Group(name, len(theirs), len(times), excluded, _median(times)))
    return Status(
        study=study.name,
        version=version.version,
        simulated=simulated,
        participants=len(people),
        counted=sum(study.finished(p) and reasons[p.code] is None for p in people),
        target=loaded.study.target,
        arms=groups,
        steps=_step_counts(study, people),
        exclusions=dict(Counter(filter(None, reasons.values()))),
        notes=notes,
    )


def is_full(workspace: Workspace, loaded: LoadedStudy) -> bool:
    """Whether the present version has met its target."""
    study = loaded.study
    if study.target is None:
        return False
    version = present_version(workspace, loaded).version
    if workspace.studies.head_counts(study.name, simulated=False).get(version, 0) < study.target:
        return False
    people = workspace.studies.participants(version, simulated=False)
    return sum(study.finished(p) and study.exclusion(p) is None for p in people) >= study.target


def exclude(workspace: Workspace, study: Study, who: Sequence[str], reason: str | None) -> int:
    """Leave out participants, by code or lab id; with no reason, take them back in."""
    studies = workspace.studies
    people: dict[str, Participant] = {}
    for typed in who:
        person = studies.participant(as_code(typed))
        ours = person is not None and studies.version(person.version).study == study.name
        found = [person] if person and ours else studies.with_lab_id(study.name, typed.strip())
        if not found:
            raise UserError(f"Nobody in {study.name} has the code or lab id {typed!r}. Check it.")
        people |= {person.code: person for person in found}
    with workspace.database.writing():
        for person in people.values():
            studies.exclude(person, reason)
    return len(people)


def _step_counts(study: Study, people: Sequence[Participant]) -> list[StepCount]:
    stopped = Counter(person.position for person in people if study.stopped_at(person))
    times: list[list[float]] = [[] for _ in study.route]
    for person in people:
        for at, response in enumerate(person.responses[: person.position]):
            times[at].append(response.seconds or 0)
    return [
        StepCount(
            step.id,
            period if study.within else None,
            len(times[at]),
            stopped[at],
            _median(times[at]),
        )
        for at, (step, period) in enumerate(study.schedule)
    ]


def _median(seconds: Sequence[float]) -> float | None:
    return round(median(seconds), 1) if seconds else None
