"""Yes or no."""

from catalog.arrays import Floats, Mask
from catalog.errors import UserError
from catalog.kinds.category import Category
from catalog.kinds.column import Cell, Column
from catalog.words import tr

_MEANINGS = dict.fromkeys(("yes", "y", "true", "t", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0"), False
)


class Flag(Category):
    kind = "flag"

    @classmethod
    def read(cls, text: str) -> bool:
        if (meaning := _MEANINGS.get(text.strip().lower())) is None:
            raise ValueError(text)
        return meaning

    def write(self, cell: Cell) -> tuple[str, ...]:
        return ("yes" if cell else "no",)

    def show(self, cell: Cell) -> str:
        return tr("yes") if cell else tr("no")

    def understand(self, value: object) -> bool:
        try:
            return self.read(str(value))
        except ValueError:
            raise UserError(f"{self.name} takes yes or no, not {str(value)[:40]!r}.") from None

    def having(self, value: str) -> Mask:
        return Column.having(self, value)

    def coordinates(self) -> Floats:
        return self.likeness(True)[:, None]
