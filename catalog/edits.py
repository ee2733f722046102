"""What a person changed in a file's preview, which is remembered for that file."""

from collections.abc import Collection
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from catalog.preview import DATE_ORDERS, Reading
from catalog.spec import Better


class Edits(Struct, frozen=True, omit_defaults=True):
    """Each method gives new edits. `Edits()` changes nothing."""

    used: dict[str, bool] = {}  # by column, as are the next two
    kinds: dict[str, str] = {}
    better: dict[str, Better] = {}
    name_column: str = ""
    layout: dict[str, Any] = {}  # as under [file] in a TOML

    def switched(self, reading: Reading) -> Self:
        """With this column left out, or back in if it is out."""
        used = dict.fromkeys(reading.headers, reading.role == "left out")
        return replace(self._not_naming(reading), used=self.used | used)

    def with_kind(self, reading: Reading, kind: str) -> Self:
        """`kind` is one of `reading.kinds`."""
        kinds = dict.fromkeys(reading.headers, "date" if kind in DATE_ORDERS else kind)
        edits = self.settled({"dates": DATE_ORDERS[kind]}) if kind in DATE_ORDERS else self
        return replace(
            edits._not_naming(reading),
            used=self.used | dict.fromkeys(reading.headers, True),
            kinds=self.kinds | kinds,
            better={key: end for key, end in self.better.items() if key not in kinds},
        )

    def with_better(self, reading: Reading, better: Better) -> Self:
        return replace(self, better=self.better | {reading.headers[0]: better})

    def with_name(self, reading: Reading) -> Self:
        """With the items named by this column."""
        header = reading.headers[0]
        return replace(self, name_column=header, used=self.used | {header: True})

    def turned(self, sideways: bool) -> Self:
        """With the items in columns, or in rows. Other edits were about other columns."""
        return type(self)(layout={"sideways": sideways})

    def settled(self, way: dict[str, Any]) -> Self:
        """With one of the `ways` of an `AmbiguousFile`."""
        missing = self.layout.get("missing", {}) | way.get("missing", {})
        return replace(self, layout=self.layout | way | {"missing": missing})

    def settings(self, headers: Collection[str]) -> dict[str, Any]:
        """As a TOML would say it, for those columns that the file still has."""
        features: dict[str, dict[str, str]] = {key: {} for key, on in self.used.items() if on}
        for setting, chosen in (("kind", self.kinds), ("better", self.better)):
            for key, value in chosen.items():
                features.setdefault(key, {})[setting] = value
        missing = self.layout.get("missing", {})
        file = self.layout | {
            "missing": {key: missing[key] for key in missing if key in headers},
            "ignore": [key for key, on in self.used.items() if not on and key in headers],
            "name_column": self.name_column if self.name_column in headers else "",
        }
        return {
            "file": {key: value for key, value in file.items() if value != ""},
            "features": {key: features[key] for key in features if key in headers},
        }

    def _not_naming(self, reading: Reading) -> Self:
        return replace(self, name_column="") if self.name_column in reading.headers else self
