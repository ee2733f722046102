"""The kinds of step. A new one is a subclass of `step.Step` in a file of its own, listed here."""

from engine.lab.studies.steps.about import About
from engine.lab.studies.steps.consent import Consent
from engine.lab.studies.steps.message import Code, Message
from engine.lab.studies.steps.preferences import Preferences
from engine.lab.studies.steps.recommendations import Recommendations
from engine.lab.studies.steps.scenario import Scenario
from engine.lab.studies.steps.survey import Survey

AnyStep = Consent | Code | Message | About | Survey | Scenario | Recommendations | Preferences
