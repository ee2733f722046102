"""The kinds of answer. Items are ids. Tags and field names are stored, and are those of `drive`."""

from typing import Any, Literal, cast, get_args

from msgspec import Struct, field

from engine.evidence import Direction, Mode

Action = Literal[
    "start", "pick", "prefer", "rate", "tie", "skip", "none", "critique",
    "undo", "accept", "mode", "focus", "steer", "dismiss", "had", "restore",
]  # fmt: skip


class _Kind(Struct, frozen=True, omit_defaults=True, tag_field="do"):
    @property
    def action(self) -> Action:
        return cast(Action, self.__struct_config__.tag)


class AboutItem(_Kind, frozen=True):
    """The base of the kinds that name an item."""

    item: str


class Start(_Kind, frozen=True, tag="start"):
    """Step 0 of every log, which nobody gives."""


class Pick(AboutItem, frozen=True, tag="pick"):
    """This card is better than the others shown."""


class Tweak(AboutItem, frozen=True, tag="critique"):
    """A pick, with "like this, but…"."""

    feature: str
    direction: Direction


class Prefer(AboutItem, frozen=True, tag="prefer"):
    """One item is better than another. Neither needs to be shown."""

    over: str


class Rate(AboutItem, frozen=True, tag="rate"):
    stars: int


class CallEqual(_Kind, frozen=True, tag="tie"):
    """The cards shown are about equal."""


class Skip(_Kind, frozen=True, tag="skip"):
    """The person can't say."""


class Reject(_Kind, frozen=True, tag="none"):
    """None of the cards shown will do."""


class Accept(AboutItem, frozen=True, tag="accept"):
    """The session ends with this item."""


class Undo(_Kind, frozen=True, tag="undo"):
    """The last answer that stands is taken back."""


class Switch(_Kind, frozen=True, tag="mode"):
    mode: Mode


class Focus(_Kind, frozen=True, tag="focus"):
    """Another occasion, whose limits come on top of the session's own."""

    goal: str | None = None
    only: tuple[str, ...] = ()
    context: dict[str, str] = field(default_factory=dict)


class Steer(_Kind, frozen=True, tag="steer"):
    """All the limits and wishes from here on."""

    only: tuple[str, ...] = ()
    query: dict[str, Any] = field(default_factory=dict)


class Dismiss(AboutItem, frozen=True, tag="dismiss"):
    """The item is never to be shown."""


class Had(AboutItem, frozen=True, tag="had"):
    """The person has had this item, so it is set aside too."""

    stars: int | None = None


class Restore(AboutItem, frozen=True, tag="restore"):
    """An item that was set aside comes back."""


AnyAnswer = (
    Start | Pick | Tweak | Prefer | Rate | CallEqual | Skip | Reject | Accept | Undo
    | Switch | Focus | Steer | Dismiss | Had | Restore
)  # fmt: skip
AboutDisplay = Pick | Tweak | CallEqual | Skip | Reject  # each of these is done with the cards
SettingAside = Dismiss | Had

KINDS: dict[str, type[AnyAnswer]] = {
    kind.__struct_config__.tag: kind for kind in get_args(AnyAnswer)
}
