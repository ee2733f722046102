import re
import shutil
from pathlib import Path

import pytest

from engine.lab.studies.languages import shipped
from engine.lab.studies.reading import load_study
from tests.tui.kiosk.conftest import IDLE
from tui.kiosk.study.host import StudyHost
from tui.screens.dialog import Dialog

STUDY = Path(__file__).with_name("studie.toml")
SORTS, LANDS = ("Grüntee", "Schwarztee", "Kräutertee"), ("Indien", "Südtirol", "Kenia", "")
SHEET = "Name;Sorte;Herkunft;Preis;Gewicht (g);Ziehzeit;Ernte;Bio\n" + "".join(
    f"Mischung {n};{SORTS[n % 3]};{LANDS[n % 4]};{3 + n * 7 % 31},50 €;{50 + n % 5 * 50};"
    f"{1 + n % 6};{13 + n % 9}.0{1 + n % 9}.2024;{'ja' if n % 2 else 'nein'}\n"
    for n in range(1, 41)
)
LOOKING = "question_mark", "escape", "d", "escape", "u", "f"
FINDING = *LOOKING, "enter", "1", "2", "n", "t", "1", "z", "q", "escape", "t", "1", "enter"
COMPARING = *LOOKING, "1", "e", "s", "r", "1", "4", "2"


def on_top(visitor):
    """Only a dialog's own box, since it cuts the words behind it in two."""
    screen = visitor.app.screen
    if not isinstance(screen, Dialog):
        return visitor.text
    left, top, right, bottom = screen.box.region.corners
    return "\n".join(line[left:right] for line in visitor.lines[top:bottom])


def words_in(text):
    return set(re.findall(r"[^\W\d_]{2,}(?![\w…])", text.lower()))


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_a_german_study_on_a_german_spreadsheet_shows_no_english(
    open_kiosk, workspace, tmp_path, size
):
    (tmp_path / "tee.csv").write_text(SHEET, encoding="utf-8")
    loaded = load_study(workspace, Path(shutil.copy(STUDY, tmp_path)))
    seen = []

    async def press(*keys):
        for key in keys:
            await visitor.press(key)
            seen.append(on_top(visitor))

    async with open_kiosk(StudyHost(workspace, loaded), size) as visitor:
        await press("ctrl+q", "1", "enter", "escape", "r", "1", "enter", "escape")
        await press("enter", "enter", "n", "enter", "enter", "y", "x", "enter", "backspace", "7")
        await press("enter", "escape", "n", "3", "1", "enter")
        await visitor.stay_away(IDLE - 5)
        seen.append(on_top(visitor))
        await press("x")
        for _ in loaded.study.arms:
            await press("enter")
            await press(*(FINDING if visitor.session.display.mode == "find" else COMPARING))
            await press("f", "enter", "down", "d", "escape", "enter")
        await press("enter", "2", "enter", "enter", "enter", "enter")
    assert "Geschafft" in seen[-3] and "genügend Teilnehmende" in seen[-1]
    [code] = workspace.database.column("SELECT participant FROM participants")
    texts = re.findall(r'(?:title|text|options) = (".*?"|\[.*?\])', STUDY.read_text("utf-8"))
    german = " ".join([*shipped("de").values(), SHEET, *texts, code, "Pickwise zq"])
    assert words_in("\n".join(seen)) - words_in(re.sub("{.*?}", " ", german)) == set()
