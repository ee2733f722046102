"""Telling which column of a ratings file is which."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from catalog.errors import UserError
from catalog.readers import Layout
from catalog.text import folded, match_name

_PEOPLE = (
    "user|person|participant|respondent|subject|customer|reviewer|rater|visitor|member|guest"
    "|benutzer|nutzer|kunde|utilisateur|usuario|utente"
)
_THINGS = "item|product|place|poi|movie|film|book|restaurant|business|hotel|venue|game|song|option"
_KEY = "(id|no|nr|number|key|code)"
_SIDE = "(item|option|product|alternative|model|choice|candidate|stimulus)"

# For each role, patterns for a header without spaces or case: the surest first.
_SPELLINGS = {
    "user": (f"({_PEOPLE}){_KEY}|uid", f"({_PEOPLE}|judge|voter|taster|author|critic)(name)?|who"),
    "item": (f"({_THINGS}){_KEY}|iid|asin|isbn|sku", f"{_THINGS}"),
    "name": (f"({_THINGS})(name|title)", "name|title"),
    "rating": (
        "rating|bewertung|sterne",
        "(overall|user|my|your|review|reviewers?|star)(rating|score)|ratings|stars?|overall",
        "score|points|grade|mark|vote|rate|value|liked?|(rating|score|stars)(outof|of)?[0-9to]+",
    ),
    "winner": (
        f"(winner|winning|preferred|better|(is)?(chosen|picked|selected)){_SIDE}?(id|name)?",
    ),
    "loser": (f"(loser|losing|rejected|over|other|worse|not(chosen|preferred)){_SIDE}?(id|name)?",),
    "first": (f"({_SIDE}(1|a|left)|(first|left){_SIDE}?|a)(id|name)?",),
    "second": (f"({_SIDE}(2|b|right)|(second|right){_SIDE}?|b)(id|name)?",),
    "outcome": ("outcome|result|choice|preference|pick|answer|response|decision|label|vote|y",),
    "task": (f"(choice)?(task|set|question|trial|situation|scenario|round){_KEY}?|chid|obsid",),
    "tie": ("(is)?(tie|tied|draw)",),
    "control": ("(is)?(control|repeat)",),
    "date": (
        "date(of)?(rated|rating|reviewed|review)|(rated|reviewed)(on|at|date)|(rating|review)date",
        "(creation)?date(time)?|created(at|on)?|timestamp",
        "date(read|watched|visited|added)|(read|watched|visit|visited)(on|date)",
        "year",
    ),
    "birth": ("(user)?(birth(date|day|year)|(date|year)ofbirth|dob|born)",),
    "age_band": (f"({_PEOPLE})?age(band|group|range)?",),
    "gender": (f"({_PEOPLE})?(gender|sex)",),
    "openness": ("openness(toexperience)?",),
    "conscientiousness": ("conscientiousness",),
    "extraversion": ("extr[ao]version",),
    "agreeableness": ("agreeableness",),
    "stability": ("(emotional)?stability",),
}
ATTRIBUTES = tuple(_SPELLINGS)[tuple(_SPELLINGS).index("birth") :]
_FACTORS = {
    "companion": "companions?|companionship|accompaniedby|social",
    "goal": "(travel|trip)?(goal|purpose)",
    "time": "timeavailable|availabletime",
    "daytime": "daytime|timeofday",
    "weekday": "weekday|weekend|daytype|dayofweek",
    "transport": "(meansof)?transport(ation)?",
    "familiarity": "familiarity|knowledgeof[a-z]+",
    "crowdedness": "crowdedness|crowding",
    **{f: f for f in ("weather", "season", "temperature", "mood", "budget", "distance")},
    **{f: f for f in ("occasion", "context")},
}
_NEEDED = {
    "ratings": ("item", "rating"),
    "comparisons": ("winner", "loser"),
    "choices": ("item", "task", "chosen"),
}
_OPTIONAL = {"ratings": ("name",), "comparisons": ("outcome", "tie"), "choices": ("name",)}
_OF_ANY_KIND = ("user", "control", "date", *ATTRIBUTES)
_OTHERWISE = {
    "user": ", or say --by NAME if these are one person's",
    "item": " (for pairs, --winner and --loser)",
    "rating": ", or say --people-across if each column is a person's",
}
_CATEGORIES = f"({_THINGS})?(categor(y|ies)|genres?|tags?)[0-9]*"


@dataclass(frozen=True)
class Naming:
    """What the user said about the file, overriding what would be guessed."""

    columns: Mapping[str, str] = field(default_factory=dict)  # role: header
    context: Sequence[str] = ()
    scale: tuple[float, float] | None = None
    by: str = ""  # the one person whose opinions these are
    people_across: bool = False  # each column is a person's
    reading: Layout = field(default_factory=Layout)
    with_forgotten: bool = False  # also take the people whom `forget` erased


@dataclass(frozen=True)
class Roles:
    headers: dict[str, str]  # by role
    factors: dict[str, str]  # context factor: header
    categories: list[str]
    first_wins_by_default: bool  # nothing but their order says which of two items won

    @property
    def kind(self) -> str:
        return next(kind for kind, roles in _NEEDED.items() if roles[-1] in self.headers)

    @property
    def used(self) -> set[str]:
        return {*self.headers.values(), *self.factors.values()}


def header_key(header: str) -> str:
    """A header without case, spaces or punctuation: `User ID` and `user_id` are one."""
    return folded(header).replace(" ", "")


def understand_columns(
    headers: Sequence[str], naming: Naming, factors: Iterable[str] = (), noun: str = "item"
) -> Roles:
    """`factors` are the context factors that the catalog knows, and `noun` is its item's."""
    roles = {role: match_name("column", typed, headers) for role, typed in naming.columns.items()}
    context = [match_name("column", typed, headers) for typed in naming.context]
    if len({*roles.values(), *context}) < len(roles) + len(set(context)):
        raise UserError("Two flags name the same column. Give each its own.")
    free = {h: header_key(h) for h in headers if h not in (*roles.values(), *context)}
    for role, patterns in _SPELLINGS.items():
        if role == "item":
            patterns = (*patterns, f"{re.escape(header_key(noun))}({_KEY}|name)?")
        if role not in roles and (header := _matching_header(role, patterns, free)):
            roles[role] = header
            del free[header]
    unsaid = "winner" not in roles
    roles = _roles_of_one_kind(roles, naming, headers)
    free = {h: header_key(h) for h in headers if h not in (*roles.values(), *context)}
    known = {header_key(factor): factor for factor in factors}
    found = {_factor(h, known) or h.casefold(): h for h in context}
    found = {f: h for h in free if (f := _factor(h, known))} | found
    return Roles(roles, found, list(filter(is_category, free)), unsaid)


def is_category(header: str) -> bool:
    return bool(re.fullmatch(_CATEGORIES, header_key(header)))


def role_of(header: str) -> str | None:
    """The first role that a header is a usual spelling of."""
    free = {header: header_key(header)}
    return next(
        (role for role, spelt in _SPELLINGS.items() if _matching_header(role, spelt, free)), None
    )


def _matching_header(role: str, patterns: Iterable[str], free: Mapping[str, str]) -> str | None:
    for pattern in patterns:
        fitting = [header for header, key in free.items() if re.fullmatch(pattern, key)]
        if len(fitting) > 1 and role in ("user", "item", "rating"):
            both = " or ".join(map(repr, fitting[:2]))
            raise UserError(f"The {role} column could be {both}. Name it with --{role} COLUMN.")
        if fitting:
            return fitting[0]
    return None


def _factor(header: str, known: Mapping[str, str]) -> str | None:
    bare = re.sub(r"(?i)^(context|ctx)[\W_]+", "", header)
    key = header_key(bare)
    usual = next((f for f, pattern in _FACTORS.items() if re.fullmatch(pattern, key)), None)
    marked = bare.casefold() if bare != header else None
    return known.get(key) or known.get(usual or "") or usual or marked


def _roles_of_one_kind(
    found: dict[str, str], naming: Naming, headers: Sequence[str]
) -> dict[str, str]:
    """Only the roles that belong to one kind of file."""
    roles = dict(found)
    named = naming.columns
    if "item" not in roles and "name" in roles:
        roles["item"] = roles.pop("name")
    elif "user" not in roles and not naming.by and header_key(roles.get("name", "")) == "name":
        roles["user"] = roles.pop("name")
    if header_key(roles.get("date", "")) == "year" and "birth" not in roles:
        del roles["date"]  # it is the item's
    if said := _chosen_column(roles, named):
        roles.setdefault("chosen", said)
    pair = [roles[side] for side in ("first", "second") if side in roles]
    if len(pair) == 1 and "winner" in named:
        roles.setdefault("loser", pair[0])
    elif len(pair) == 2 and "loser" not in named:
        if "outcome" not in named and (said := roles.get("winner") or roles.get("rating")):
            roles["outcome"] = said
        roles |= {"winner": pair[0], "loser": pair[1]}
    elif "loser" in roles and "winner" not in roles and "item" in roles:
        roles["winner"] = roles["item"]
    elif "outcome" not in named:
        roles.pop("outcome", None)
    if "chosen" in roles or "task" in named:
        kind = "choices"
    elif {"winner", "loser"} & named.keys() or (
        {"winner", "loser"} <= roles.keys() and "rating" not in named
    ):
        kind = "comparisons"
    else:
        kind = "ratings"
    needed = [*_NEEDED[kind]]
    if naming.by:
        roles.pop("user", None)
    else:
        needed.append("user")
    if missing := [role for role in needed if role not in roles]:
        listed = ", ".join(headers[:12]) + (", …" if len(headers) > 12 else "")
        raise UserError(
            f"Can't tell the {missing[0]} column among {listed[:300]}."
            f" Name it with --{missing[0]} COLUMN{_OTHERWISE.get(missing[0], '')}."
        )
    return {r: h for r, h in roles.items() if r in (*needed, *_OPTIONAL[kind], *_OF_ANY_KIND)}


def _chosen_column(roles: Mapping[str, str], named: Mapping[str, str]) -> str | None:
    """The column that marks the chosen rows, if each row is one of a task's alternatives."""
    if "item" not in roles or "loser" in roles or {"first", "second"} <= roles.keys():
        return None
    if {"rating", "winner"} & named.keys():
        return None
    if "rating" in roles and "task" not in named:  # in a survey, it would describe the item
        is_survey = "task" in roles and header_key(roles.get("winner", "")) == "chosen"
        return roles["winner"] if is_survey else None
    return roles.get("winner") or (roles.get("outcome") if "task" in roles else None)
