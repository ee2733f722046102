"""The kiosk's own words in other languages. Each file here maps their English to its own."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Formatter

from catalog.errors import UserError, unknown
from engine.lab.studies.design import Study
from engine.toml_files import read_toml

_FOLDER = Path(__file__).parent
LANGUAGES = ("en", "de", "it")
_MEND = "Start from the lines that `pickwise study words` prints."


def read_words(path: Path) -> dict[str, str]:
    return read_toml(path, dict[str, str], _MEND)


@cache
def shipped(language: str) -> Mapping[str, str]:
    """Every phrase that a participant can see."""
    if language == "en":
        return {english: english for english in shipped("de")}
    return read_words(_FOLDER / f"{language}.toml")


def words_of(study: Study) -> dict[str, str]:
    """A file of words was read into `study.words`, so that it is stored with the study."""
    ours = shipped(study.language) if study.language in LANGUAGES[1:] else {}
    return {**ours, **study.words}


def check_words(words: Mapping[str, str]) -> None:
    for english, theirs in words.items():
        if english not in shipped("en"):
            raise unknown("phrase", english, shipped("en"))
        allowed = _slots(english)
        try:
            fitting = not allowed or _slots(theirs) <= allowed
        except ValueError:
            fitting = False
        if not (fitting and theirs):
            raise UserError(
                f"{theirs!r} can't stand for {english!r}. Give it words, with no other {{slots}}."
            )


def _slots(text: str) -> set[tuple[str | None, ...]]:
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}
