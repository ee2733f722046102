"""What a demo, a kiosk or a study lets the person at the keys do."""

from dataclasses import dataclass

from engine.sessions.answers import Action

_EXTRAS: tuple[Action, ...] = ("steer", "dismiss", "had")


@dataclass(frozen=True)
class Rules:
    quit: bool = True  # q closes the app
    escape: str = "home"  # what leaving by esc is called; "": it can't be done
    switch: bool = True  # between find and compare
    ranking: bool = True  # false: no ranking, insight or reasons, so all strategies look alike
    result: bool = True  # false: finishing leaves at once, and compare then chooses nothing
    extras: bool = True  # new limits and wishes, never, had, the shortlist and taking turns
    actions: frozenset[Action] | None = None  # the answers on offer; None: all
    listening: bool = True  # false: keys and clicks pass by, as in a demo

    def offers(self, action: Action) -> bool:
        if (action in _EXTRAS and not self.extras) or (action == "mode" and not self.switch):
            return False
        return self.actions is None or action in self.actions
