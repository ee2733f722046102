"""Reading a study's file, and naming its mistakes before anyone starts."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from catalog.errors import UserError, unknown
from catalog.model import Catalog
from engine.lab.studies.arms import ANSWERS, Arm
from engine.lab.studies.design import Study
from engine.lab.studies.languages import LANGUAGES, check_words, read_words
from engine.lab.studies.questionnaires import check_unique
from engine.lab.studies.steps.notices import Consent
from engine.lab.studies.steps.preferences import PreferencesStep
from engine.lab.studies.steps.questions import LabId
from engine.lab.studies.steps.scenario import Scenario
from engine.sessions.log import FEWEST_CARDS
from engine.sessions.session import Session
from engine.strategies import load_strategy
from engine.strategies.outside import names_a_file
from engine.toml_files import read_toml, within
from engine.workspace.workspace import Workspace

_MEND = "Compare it with a fresh file from `pickwise study init`."


@dataclass(frozen=True)
class LoadedStudy:
    """A study that is ready to run."""

    study: Study
    catalogs: dict[str, Catalog]  # by arm
    code: dict[str, str]  # a digest of each strategy that comes from a file, by its name


def load_study(workspace: Workspace, path: Path) -> LoadedStudy:
    """Read a study's file and check it against its catalogs. Stores nothing."""
    study = read_study(path)
    opened: dict[str, Catalog] = {}
    catalogs, code = {}, {}
    with within(str(path)):
        for arm in study.arms:
            if (reference := arm.catalog or study.catalog) not in opened:
                beside = path.parent / reference
                is_file = bool(beside.suffix) and beside.is_file()
                if is_file and beside.with_suffix(".toml") == path:
                    raise UserError(
                        f"A file of this name would describe {reference}. Rename the study's file."
                    )
                opened[reference] = workspace.catalogs.open(str(beside) if is_file else reference)
            catalogs[arm.name] = opened[reference]
            with within(f"arm {arm.name!r}"):
                load_strategy(arm.strategy, path.parent)
            if names_a_file(arm.strategy):
                file = path.parent / Path(arm.strategy.rpartition(":")[0]).expanduser()
                lines = b"\n".join(file.read_bytes().splitlines())  # the same on any system
                code[arm.strategy] = hashlib.sha256(lines).hexdigest()[:12]
            _check_arm(study, arm, opened[reference])
    return LoadedStudy(study, catalogs, code)


def read_study(path: Path) -> Study:
    if not path.is_file():
        raise UserError(f"There is no study file {path}. Write one with `pickwise study init`.")
    study = read_toml(path, Study, _MEND)
    with within(str(path)):
        _check_outline(study)
        return _with_words(study, path.parent)


def _with_words(study: Study, folder: Path) -> Study:
    if study.language not in LANGUAGES:
        if not (folder / study.language).is_file():
            raise UserError(
                f"language is {study.language!r}. Give {', '.join(LANGUAGES)} or a file of words."
            )
        study = replace(study, words=read_words(folder / study.language) | study.words)
    check_words(study.words)
    return study


def _check_outline(study: Study) -> None:
    check_unique("arms have the name", (arm.name for arm in study.arms))
    check_unique("steps have the id", (step.id for step in study.steps))
    if [at for at, step in enumerate(study.steps) if isinstance(step, Consent)] != [0]:
        raise UserError('The first step, and no other, must have kind = "consent".')
    if not any(step.uses_session for step in study.steps):
        raise UserError("No step uses the arms. Add a preferences or recommendations step.")
    if study.within:
        _check_crossover(study)
    if (study.block_size or 0) % len(study.orders):
        places = f"{len(study.orders)} {'orders of the arms' if study.within else 'arms'}"
        raise UserError(f"block_size is {study.block_size}. Make it a multiple of the {places}.")
    asking = [step for step in study.steps if isinstance(step, PreferencesStep | Scenario)]
    for step in asking[:-1]:
        if isinstance(step, PreferencesStep) and step.accept:
            raise UserError(
                f"step {step.id!r}: accept ends the session, so no preferences or scenario step "
                "can follow. Remove accept, or those steps."
            )
    for name, questionnaire in study.questionnaires.items():
        with within(f"questionnaire {name!r}"):
            questionnaire.check()


def _check_crossover(study: Study) -> None:
    if len(study.arms) < 2:
        raise UserError("each_arm needs two arms or more. Add an arm, or remove each_arm.")
    repeated = [at for at, step in enumerate(study.steps) if step.each_arm]
    for at, step in enumerate(study.steps):
        with within(f"step {step.id!r}"):
            if step.each_arm and isinstance(step, Consent | LabId):
                raise UserError("It is asked once. Remove its each_arm.")
            if not step.each_arm and step.uses_session:
                raise UserError("It uses an arm, so in a crossover it needs each_arm = true.")
            if not step.each_arm and repeated[0] < at < repeated[-1]:
                raise UserError(
                    "It lies among the repeated steps. Add each_arm = true, or move it."
                )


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
