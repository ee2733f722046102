"""Checking a spec's goals, and what it says suits each situation, against its items."""

from msgspec.structs import replace

from catalog.errors import UserError
from catalog.inference.corrections import Settings
from catalog.limits import allowed
from catalog.model import Catalog
from catalog.spec import Spec, Suits
from catalog.text import match_name


def checked_rules(catalog: Catalog, said: Settings) -> Spec:
    """Factors and conditions get the spelling of `[context]`.

    A limit that can't be read is an error if the user wrote it. One that was inherited from
    another catalog is dropped, as its items may be gone.
    """
    spec = catalog.spec

    def readable(limit: str, table: str, where: str) -> bool:
        try:
            allowed(catalog, [limit])
        except UserError as error:
            if table in said:
                raise UserError(f"In [{table}{where}]: {error}") from None
            return False
        return True

    def checked(rule: Suits, table: str, where: str = "") -> Suits:
        good, poor = (
            tuple(limit for limit in limits if readable(limit, table, where))
            for limits in (rule.good, rule.poor)
        )
        return Suits(good, poor)

    suits: dict[str, dict[str, Suits]] = {}
    for typed, rules in spec.suits.items():
        if not spec.context:
            raise UserError(f"[suits.{typed}] needs its factor listed under [context]. Add it.")
        factor = match_name("factor in [suits]:", typed, spec.context)
        for condition, rule in rules.items():
            named = match_name(f"condition in [suits.{typed}]:", condition, spec.context[factor])
            suits.setdefault(factor, {})[named] = checked(rule, "suits", f".{typed}.{condition}")
    goals = {
        key: goal
        for key, goal in spec.goals.items()
        if all(readable(limit, "goals", f".{key}") for limit in goal.only)
    }
    usually = spec.usually and checked(spec.usually, "usually")
    return replace(spec, suits=suits, usually=usually, goals=goals)
