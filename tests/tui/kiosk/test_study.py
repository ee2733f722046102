import pytest
from textual import events

from engine.lab.studies.visit import Visit
from tests.tui.kiosk.conftest import IDLE
from tui.kiosk.study.cards import CardsPage
from tui.kiosk.study.form import FormPage
from tui.kiosk.study.listing import ListingPage

WAITING = "I have a code"
TO_PERSONALITY = ("enter", "y", "enter", "enter", "enter")
TO_SEARCH = (*TO_PERSONALITY, *"12345", "enter", "enter")


def participants(workspace):
    codes = workspace.database.rows("SELECT participant FROM participants ORDER BY started")
    return [workspace.studies.participant(code) for (code,) in codes]


def answers(person):
    return {response.step: response.answer for response in person.responses}


async def take_part(visitor):
    """Answers each page by what it is, and gives everything that was on the screen."""
    seen = []
    await visitor.press("enter", "y")
    while "All done" not in visitor.text and len(seen) < 30:
        seen.append(visitor.text)
        screen = visitor.app.screen
        if isinstance(screen, FormPage):
            await visitor.press(*"2" * len(screen._form.questions), "enter")
        elif isinstance(screen, ListingPage):
            await visitor.press("3", "enter")
        elif isinstance(screen, CardsPage):
            await visitor.press("1", "2", "1", "u", "f")
        else:
            await visitor.press("enter")
    return "\n".join(seen)


@pytest.mark.parametrize(
    ("template", "steps", "dialog"), [("pairwise", 15, "preferences-2"), ("whisky", 10, "search")]
)
async def test_a_whole_study_in_each_arm(study, workspace, template, steps, dialog):
    async with study(template) as visitor:
        for number in range(2):
            seen = await take_part(visitor)
            person = participants(workspace)[number]
            assert " ".join(person.code) in visitor.text
            assert person.position == steps
            assert answers(person)[dialog]["preferences"] == 2
            assert f"Step {steps} of {steps}" in seen
            for giveaway in ("adaptive", "belief", "camf", "gamma", "ranking", "still fit"):
                assert giveaway not in seen
            titles = {line.split("  ")[1] for line in seen.splitlines() if " Pickwise  " in line}
            assert titles == {visitor.app.kiosk.host.loaded.study.title}  # never a catalog's
            await visitor.press("enter")
            assert WAITING in visitor.text
    assert len({person.arm for person in participants(workspace)}) == 2
    assert workspace.database.rows("SELECT DISTINCT origin FROM sessions") == [("study",)]


async def test_consent_has_no_default_and_declining_stores_nothing(study, workspace):
    async with study() as visitor:
        await visitor.press("enter", "enter", "space")
        assert "Please press y or n." in visitor.text
        await visitor.press("right", "enter")
        assert "Nothing about you has been stored." in visitor.text
    for table in ("participants", "responses", "sessions", "study_versions"):
        assert workspace.database.value(f"SELECT count(*) FROM {table}") == 0


@pytest.mark.parametrize("size", [(60, 24), (80, 24), (200, 50)])
async def test_forms_by_mouse_alone(study, workspace, size):
    async with study(size=size) as visitor:
        await visitor.click("Begin")
        await visitor.click("I agree")
        await visitor.click("Continue")
        await visitor.click("25-34")
        await visitor.click("Continue")
        for label in ("Neutral", "Agree", "Disagree", "Neutral", "Agree"):
            await visitor.click(label)
        y = next(y for y, line in enumerate(visitor.lines) if "4 I keep" in line)
        await visitor.click_at(visitor.lines[y].rindex("○"), y)
        await visitor.click("Continue")
        assert "Find a bottle" in visitor.text
    given = answers(participants(workspace)[0])
    assert list(given["about"].values()) == ["25-34"]
    assert list(given["personality"]) == [4, 6, 2, 7, 6]


async def test_a_form_by_arrows_and_what_is_missing(study, workspace):
    async with study() as visitor:
        await visitor.press(*TO_PERSONALITY, "enter")
        assert "Please answer question 1." in visitor.text
        await visitor.press(
            "right", "right", "enter", "left", "down", "down", "9", "3", "4", "enter"
        )
        assert "Please answer question 3." in visitor.text
        await visitor.press("1", "enter")
    assert list(answers(participants(workspace)[0])["personality"]) == [2, 7, 1, 3, 4]


async def test_an_option_lights_up_when_it_is_chosen_and_not_for_the_next_question(study):
    def lit():
        labels = [button.label for button in visitor.app.screen.query("#options Button")]
        return [at for at, label in enumerate(labels, 1) if "reverse" in str(label.spans)]

    async with study() as visitor:
        await visitor.press(*TO_PERSONALITY, "right", "right")
        assert lit() == [2]
        await visitor.press("down")
        assert lit() == []


async def test_a_held_key_answers_one_question_and_turns_one_page(study):
    async def hold(key):
        await visitor.press(key)
        for gap in (0.5, *[0.03] * 20):
            visitor.send(events.Key(key, None), gap)
        await visitor.pilot.pause(0.15)
        await visitor.settle()

    async with study() as visitor:
        await visitor.press("enter", "left")
        await hold("enter")
        assert "Your participant code" in visitor.text
        await visitor.press("enter", "enter", "enter")
        await hold("3")
        assert "4 to go" in visitor.text


async def test_a_double_click_answers_one_question(study):
    async with study() as visitor:
        await visitor.press(*TO_PERSONALITY)
        y = next(y for y, line in enumerate(visitor.lines) if "Neutral" in line)
        for gap in (1, 0.15):
            await visitor.click_at(visitor.lines[y].index("Neutral"), y, gap)
        assert "4 to go" in visitor.text


async def test_idle_keeps_the_visit_and_its_code_resumes_the_same_round(study, workspace):
    async with study() as visitor:
        await visitor.press(*TO_SEARCH, "1", "2")
        before = visitor.session.display
        await visitor.stay_away(IDLE)
        (person,) = participants(workspace)
        assert WAITING in visitor.text
        await visitor.press("r", *"AAAAAAAAAA", "enter")
        assert "No unfinished visit has that code." in visitor.text
        await visitor.press("ctrl+u", *person.code.lower().replace("-", ""), "enter")
        assert visitor.session.display == before
        await visitor.press("escape")
        assert " ".join(person.code) in visitor.text
        await visitor.press("y")
        assert WAITING in visitor.text


async def test_a_dialog_offers_only_its_step_and_keeps_to_its_bounds(study, workspace):
    edits = {"# at_least = 3\n# at_most = 30": "at_least = 2\nat_most = 3"}
    async with study(edits=edits) as visitor:
        await visitor.press(*TO_SEARCH)
        assert "2 more to go." in visitor.text
        for absent in ("none of these", "tweak", "compare", "bookmark"):
            assert absent not in visitor.text
        await visitor.press("1", "f")
        assert "Please give 1 more before going on." in visitor.text
        await visitor.press("n", "c", "2", "3")
        assert "Your whiskies" in visitor.text
    assert answers(participants(workspace)[0])["search"]["preferences"] == 3


async def test_accepting_ends_a_dialog_and_a_bookmark_needs_a_choice(study, workspace):
    async with study(edits={"top = 10": "top = 40\nbookmark = true"}) as visitor:
        await visitor.press(*TO_SEARCH, "1", "a", "enter")
        assert "Please move to one first" in visitor.text
        await visitor.press("end", "up", "d", "escape", "enter")
    (person,) = participants(workspace)
    assert answers(person)["search"]["accepted"] == 1
    assert answers(person)["list"]["rank"] == 39


async def test_a_failed_save_keeps_the_page_and_its_answers(study, workspace, disk_full):
    async with study() as visitor:
        await visitor.press(*TO_PERSONALITY, *"76543")
        with disk_full():
            await visitor.press("enter")
        assert "not saved" in visitor.text
        assert "How do you see yourself?" in visitor.text
        assert "personality" not in {k for k, v in answers(participants(workspace)[0]).items() if v}
        await visitor.press("enter")
    assert list(answers(participants(workspace)[0])["personality"]) == [7, 6, 5, 4, 3]


async def test_long_text_and_markup_can_all_be_read_on_a_small_screen(study):
    long = "\\n".join(f"[b]Clause {number}[/x]" for number in range(60))
    edits = {"We are studying": f"{long}\\nWe", "Both questions are optional.": long}
    async with study(edits=edits, size=(60, 20)) as visitor:
        await visitor.press("enter")
        assert "[b]Clause 0[/x]" in visitor.text
        await visitor.press("end")
        assert "this study." in visitor.text
        await visitor.press("y", "enter", "i")
        assert "[b]Clause 9[/x]" in visitor.text


async def test_a_page_that_cannot_be_opened_is_retried_without_answering_it(
    study, workspace, disk_full, monkeypatch
):
    def page_on_a_full_disk(visit):
        with disk_full():
            return usual(visit)

    usual = Visit.page
    async with study() as visitor:
        await visitor.press("enter")
        with monkeypatch.context() as patched:
            patched.setattr(Visit, "page", page_on_a_full_disk)
            await visitor.press("y")
        assert "Sorry, we can't go on" in visitor.text
        await visitor.press("enter")
        assert "Your participant code" in visitor.text
    assert [person.position for person in participants(workspace)] == [1]


async def test_a_crossover_with_choices_and_text_until_its_target(study, workspace):
    part = ("enter", "1", "f", "enter", *"3" * 10, "enter", *"2" * 6, "enter")
    async with study("crossover", {"target = 36": "target = 1"}) as visitor:
        await visitor.press("enter", "y", "enter", "2", "enter")
        assert "This study is for adults" in visitor.text
        await visitor.press("enter", "enter", "y", "enter", "1", "1", "4", "1", "right", "space")
        await visitor.press("enter", *part)
        assert "Part 2 of 2" in visitor.text
        await visitor.press(*part, "2")
        for key in (
            "[",
            "b",
            "]",
            "i",
            "1",
            "1",
            "up",
            "down",
            "é",
            "enter",
        ):  # as fast as a scanner
            visitor.send(events.Key(key, key if len(key) == 1 else None), 0.01)
            if key in ("up", "down"):
                await visitor.settle()
        await visitor.until("All done")
        await visitor.press("enter", "enter")
        assert "all the participants that it needs" in visitor.text
    _, person = participants(workspace)
    assert answers(person)["background"]["sources"] == ["Reviews", "Price"]
    assert answers(person)["closing"]["comments"] == ["[b]i11é"]


async def test_a_window_too_small_to_use_ends_no_visit(study):
    async with study() as visitor:
        for key in ("enter", "y", "enter", "1"):
            await visitor.press(key)
            for width in (1, 4, 7, 8, 12, 80):
                await visitor.pilot.resize_terminal(width, 24)
        assert "Step 3" in visitor.text
