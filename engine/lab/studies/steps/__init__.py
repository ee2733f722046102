"""The kinds of step. A new one is a subclass of `step.StudyStep`, listed here."""

from engine.lab.studies.steps.about import About
from engine.lab.studies.steps.notices import Code, Consent, Message
from engine.lab.studies.steps.preferences import PreferencesStep
from engine.lab.studies.steps.questions import LabId, Questions
from engine.lab.studies.steps.recommendations import Recommendations
from engine.lab.studies.steps.scenario import Scenario
from engine.lab.studies.steps.survey import Survey

AnyStep = (
    Consent
    | Code
    | Message
    | LabId
    | About
    | Questions
    | Survey
    | Scenario
    | Recommendations
    | PreferencesStep
)
