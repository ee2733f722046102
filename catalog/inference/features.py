"""Reading every column that is neither the id nor the name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import msgspec

from catalog.errors import UserError
from catalog.inference import codes, dates
from catalog.inference.corrections import Settings, overlaid
from catalog.inference.kinds import as_text, infer, read_as
from catalog.inference.numbers import Habit, parse, proven_marks
from catalog.inference.places import coordinate_pairs, read_pair
from catalog.inference.presentation import as_score_among_scores, labelled
from catalog.inference.repeats import repeats
from catalog.inference.values import Understood, Values
from catalog.readers.table import Layout, Table
from catalog.spec import Feature

Progress = Callable[[int, int], None]

_ENOUGH_ROWS = 30
_NEARLY_ALL = 0.9
_FEW_COLUMNS = 5
_DAY_AND_MONTH = re.compile(r"\d\d?[-/]\d\d?[-/]\d\d")
_WITH_ENDS = ("number", "date", "ordinal", "flag")


@dataclass
class Features:
    understood: dict[str, Understood] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # a column, and why


def read_features(
    table: Table,
    columns: Sequence[Values],
    declared: dict[str, Settings],
    layout: Layout,
    progress: Progress,
) -> Features:
    """`declared` holds any of a feature's settings, and goes over what is inferred."""
    by_header = {values.header: values for values in columns}
    pairs = _pairs(by_header, declared)
    habit = Habit(layout.decimal, certain=True) if layout.decimal else _habit(table, columns)
    habit = replace(habit, dates=layout.dates or _date_order(columns))
    features = Features()
    for done, (header, values) in enumerate(by_header.items()):
        progress(done, len(columns))
        settings = declared.get(header, {})
        kind = settings.get("kind") or ("ordinal" if settings.get("levels") else "")
        own = replace(habit, mark=".", certain=True) if header in table.exact else habit
        if header in pairs:
            key, place = pairs[header]
            features.understood[key] = place or as_text(values, "not degrees on a map")
        elif kind:
            features.understood[header] = read_as(kind, values, own, settings.get("levels", ()))
        elif not values.counts:
            features.left_out[header] = "empty"
        elif header not in declared and codes.is_row_number(values, header == table.headers[0]):
            features.left_out[header] = "row numbers"
        elif header not in declared and codes.is_machine_code(values):
            features.left_out[header] = "machine codes"
        else:
            features.understood[header] = infer(values, own)
    _set_aside_sparse(features, by_header, declared)
    features.understood = _presented(features.understood, by_header, declared)
    _count_once(features, declared)
    return features


def _set_aside_sparse(
    features: Features, columns: dict[str, Values], declared: dict[str, Settings]
) -> None:
    """A few nearly empty columns still serve limits. A raw map's dozens are only clutter."""
    sparse = [
        key
        for key, found in features.understood.items()
        if key in columns and key not in declared and found.feature.kind != "text"
        if len(found.cells) >= _ENOUGH_ROWS
        and found.cells.count(None) > _NEARLY_ALL * len(found.cells)
    ]
    for key in sparse:
        found = as_text(columns[key]) if len(sparse) > _FEW_COLUMNS else features.understood[key]
        features.understood[key] = _uncompared(found, "nearly empty")


def _count_once(features: Features, declared: dict[str, Settings]) -> None:
    """A column that repeats another still serves limits. A second map would serve nothing."""
    for key, original in repeats(features.understood).items():
        found = features.understood[key]
        headers = found.feature.columns or (key,)
        if declared.keys() & {key, *headers}:
            continue
        if found.feature.kind == "place":
            del features.understood[key]
            features.left_out |= dict.fromkeys(headers, f"repeats {original}")
        else:
            features.understood[key] = _uncompared(found, f"repeats {original}")


def _uncompared(found: Understood, reason: str) -> Understood:
    return Understood(msgspec.structs.replace(found.feature, weight=0.0), found.cells, reason)


def _date_order(columns: Sequence[Values]) -> str:
    """The order of day and month that the file's other dates prove."""
    slashed = (c for c in columns if c.share(_DAY_AND_MONTH.match) > 0.5)
    proven = set(map(dates.proven_order, slashed)) - {""}
    return proven.pop() if len(proven) == 1 else ""


def _habit(table: Table, columns: Sequence[Values]) -> Habit:
    """The mark that the file's other numbers prove, or else the one that goes with commas."""
    numeric = [c for c in columns if c.header not in table.exact and c.share(parse) > 0.7]
    proven = set().union(*(proven_marks(c.sample) for c in numeric if not codes.shape(c)))
    if len(proven) == 1:
        return Habit(proven.pop())
    return Habit("." if table.separator == "," and not proven else "")


def _pairs(
    columns: dict[str, Values], declared: dict[str, Settings]
) -> dict[str, tuple[str, Understood | None]]:
    """For each coordinate column, its feature's key and the place, if it really is one."""
    found: dict[str, tuple[str, Understood | None]] = {}
    for key, settings in declared.items():
        if pair := settings.get("columns"):
            usable = len(set(pair)) == len(pair) == 2 and set(pair) <= columns.keys()
            if not (place := read_pair(*(columns[h] for h in pair)) if usable else None):
                raise UserError(
                    f"The columns of {key!r} must be a latitude and a longitude, in degrees. "
                    f"Check {', '.join(pair)}."
                )
            found |= dict.fromkeys(pair, (key, place))
    free = [
        header
        for header in columns
        if header not in found and declared.get(header, {}).get("kind", "place") == "place"
    ]
    for pair in coordinate_pairs(free):
        place = read_pair(*(columns[header] for header in pair))
        taken = "position" in columns or any(key == "position" for key, _ in found.values())
        key = ", ".join(pair) if taken else "position"
        found |= {header: (key if place else header, place) for header in pair}
    return found


def _presented(
    understood: dict[str, Understood], columns: dict[str, Values], declared: dict[str, Settings]
) -> dict[str, Understood]:
    shown = {key: labelled(key, found) for key, found in understood.items()}
    keys = list(shown)
    for before, key, after in zip(keys, keys[1:], keys[2:], strict=False):
        if shown[key].feature.kind == "flag" and "kind" not in declared.get(key, {}):
            neighbours = [shown[before].feature, shown[after].feature]
            shown[key] = as_score_among_scores(columns[key], shown[key], neighbours)
    for key in declared.keys() & shown.keys():
        settings = overlaid(msgspec.to_builtins(shown[key].feature), declared[key])
        feature = msgspec.convert(settings | {"kind": shown[key].feature.kind}, Feature)
        if feature.range and not feature.range[0] < feature.range[1]:
            raise UserError(f"The range of {key!r} must go from low to high, as in [0, 5].")
        if feature.better in ("lower", "higher") and feature.kind not in _WITH_ENDS:
            raise UserError(
                f"{key!r} is read as {feature.kind}, which has no better end. "
                "Give it --levels, or another --kind."
            )
        shown[key] = replace(shown[key], feature=feature)
    return shown
