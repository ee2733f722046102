"""What a catalog's TOML says: kinds, weights, labels, units, words, context and goals."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Better = Literal["lower", "higher", "neither"]


class Feature(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: str
    weight: Annotated[float, Meta(ge=0, le=1e6)] = 1.0  # 0: shown, never compared
    better: Better | None = None  # None: go by the header
    label: str = ""
    unit: str = ""
    range: tuple[float, float] | None = None  # a fixed scale, which cards draw as a bar
    levels: tuple[str, ...] = ()  # an ordinal's values, lowest first
    columns: tuple[str, ...] = ()  # a place's latitude and longitude columns
    words: dict[str, str] = {}  # how to say a stored value
    high: str = ""  # "smoky"
    low: str = ""  # "unsmoked"
    more: str = ""  # "smokier"
    less: str = ""  # "less smoky"


class Goal(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An occasion, which narrows the items and sets the context."""

    label: str
    only: tuple[str, ...] = ()
    context: dict[str, str] = {}


class Suits(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Limits, such as setting=indoors. An item that meets any one is a good or a poor fit."""

    good: tuple[str, ...] = ()
    poor: tuple[str, ...] = ()


class Spec(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    title: str = ""
    description: str = ""
    noun: str = "item"
    plural: str = "items"
    credit: str = ""  # a licence's credit, kept on screen
    notice: str = ""  # a caveat about the data, shown with an item's details
    subtitle: tuple[str, ...] = ()  # features on the line under an item's name
    chosen_by: tuple[str, ...] = ()  # the features that most people choose by, within their limits
    blurb: str = ""  # the text feature that sums an item up
    prominence: str = ""  # the text feature whose number says how widely known an item is
    locality: str = ""  # the feature that names the town, for "near Merano"
    features: dict[str, Feature] = {}
    context: dict[str, tuple[str, ...]] = {}  # factor: its conditions
    suits: dict[str, dict[str, Suits]] = {}  # by factor, then by condition
    usually: Suits | None = None  # what suits most people in any situation
    goals: dict[str, Goal] = {}
