import pytest

from engine.lab.studies.pages import Cards, Form, RankedList
from engine.lab.studies.reading import load_study
from engine.lab.studies.templates import template_text


@pytest.fixture
def study_file(tmp_path):
    """Writes a template, after replacing each (old, new) once."""

    def write(*edits, template="pairwise"):
        text = template_text(template, "lab")
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "lab.toml").write_text(text, encoding="utf-8")
        return tmp_path / "lab.toml"

    return write


@pytest.fixture
def plan(workspace, study_file):
    workspace.database.rows("PRAGMA synchronous = OFF")
    return load_study(workspace, study_file())


@pytest.fixture(scope="session")
def walk():
    """Takes a visit up to the step with this id, or to its end, with the replies given by id."""

    def go(visit, until=None, **replies):
        while (page := visit.page()) and (step := visit.study.route[visit.position].id) != until:
            reply = replies.get(step.replace("-", "_"))
            if isinstance(reply, dict):
                visit.submit(reply)
            elif isinstance(page, Form):
                points = reply or [2] * len(page.questions)
                visit.submit({q.key: n for q, n in zip(page.questions, points, strict=True)})
            elif isinstance(page, RankedList):
                visit.submit(page.items[(reply or 1) - 1])
            else:
                for _ in range(reply or 0) if isinstance(page, Cards) else ():
                    visit.session.rate(visit.session.display.shown[0], 4)
                visit.submit(True)
        return visit

    return go
