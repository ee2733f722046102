"""Feature kinds. A new one is a `Column` subclass, listed here."""

from catalog.kinds.category import Category
from catalog.kinds.column import Column
from catalog.kinds.date import Date
from catalog.kinds.flag import Flag
from catalog.kinds.number import Number
from catalog.kinds.ordinal import Ordinal
from catalog.kinds.place import Place
from catalog.kinds.tags import Tags
from catalog.kinds.text import Text

_ALL: tuple[type[Column], ...] = (Number, Date, Ordinal, Category, Flag, Tags, Place, Text)
KINDS = {column.kind: column for column in _ALL}
