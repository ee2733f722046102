"""The words that a study's participants see, which the study may replace.

As in gettext, the English is the key. Call `tr` when the words are shown, not at import.
"""

from collections.abc import Mapping

_replacements: dict[str, str] = {}


def tr(english: str, /, **values: object) -> str:
    """With no values, braces are only text, so a study's own labels may pass through.

    >>> tr("Step {step} of {steps}", step=1, steps=2)
    'Step 1 of 2'
    """
    text = _replacements.get(english, english)
    return text.format_map(values) if values else text


def use_words(replacements: Mapping[str, str]) -> None:
    """For the whole process: a kiosk serves one visitor at a time."""
    global _replacements
    _replacements = dict(replacements)


def is_english() -> bool:
    """Whether English habits hold, such as a label losing its capital inside a sentence."""
    return tr("and") == "and"
