"""Reading a study's file, and naming its mistakes before anyone starts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from catalog.errors import UserError, unknown
from catalog.model import Catalog
from engine.lab.studies.design import ANSWERS, Arm, Study
from engine.lab.studies.steps.consent import Consent
from engine.sessions.log import FEWEST_CARDS
from engine.sessions.session import Session
from engine.toml_files import read_toml, within
from engine.workspace.workspace import Workspace

_MEND = "Compare it with a fresh file from `pickwise study init`."


@dataclass(frozen=True)
class Plan:
    """A study that is ready to run."""

    study: Study
    catalogs: dict[str, Catalog]  # by arm


def load_plan(workspace: Workspace, path: Path) -> Plan:
    """Read a study's file and check it against its catalogs. Stores nothing."""
    study = read_study(path)
    opened: dict[str, Catalog] = {}
    catalogs = {}
    with within(str(path)):
        for arm in study.arms:
            if (reference := arm.catalog or study.catalog) not in opened:
                beside = path.parent / reference
                is_file = bool(beside.suffix) and beside.is_file()
                opened[reference] = workspace.catalogs.open(str(beside) if is_file else reference)
            catalogs[arm.name] = opened[reference]
            _check_arm(study, arm, opened[reference])
    return Plan(study, catalogs)


def read_study(path: Path) -> Study:
    if not path.is_file():
        raise UserError(f"There is no study file {path}. Write one with `pickwise study init`.")
    study = read_toml(path, Study, _MEND)
    with within(str(path)):
        _check_outline(study)
    return study


def _check_outline(study: Study) -> None:
    _check_unique("arms have the name", (arm.name for arm in study.arms))
    _check_unique("steps have the id", (step.id for step in study.steps))
    if [at for at, step in enumerate(study.steps) if isinstance(step, Consent)] != [0]:
        raise UserError('The first step, and no other, must have kind = "consent".')
    if not any(step.uses_session for step in study.steps):
        raise UserError("No step uses the arms. Add a preferences or recommendations step.")
    if (study.block_size or 0) % len(study.arms):
        raise UserError(
            f"block_size is {study.block_size}. Make it a multiple of the {len(study.arms)} arms."
        )
    for name, questionnaire in study.questionnaires.items():
        with within(f"questionnaire {name!r}"):
            questionnaire.check()


def _check_unique(what: str, names: Iterable[str]) -> None:
    [(name, count)] = Counter(names).most_common(1)
    if count > 1:
        raise UserError(f"{count} {what} {name!r}. Give each its own.")


def _check_arm(study: Study, arm: Arm, catalog: Catalog) -> None:
    with within(f"arm {arm.name!r}"):
        cards = len(Session.unsaved(catalog, arm.options()).display.shown)
        if cards < FEWEST_CARDS and "rate" not in arm.actions:
            raise UserError(
                f"It would show {cards} to choose from. "
                'Loosen its limits or, if its strategy asks for ratings, add "rate" to answers.'
            )
        for action in set(arm.actions) - set(ANSWERS[arm.mode]):
            raise unknown(f"answer in {arm.mode} mode:", action, ANSWERS[arm.mode])
    for step in study.steps:
        with within(f"step {step.id!r}"):
            step.check(study, arm, catalog)
