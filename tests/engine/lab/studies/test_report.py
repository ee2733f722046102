import json
import re
import sys

import pytest
from pytest import approx

from engine.lab.studies.reading import load_plan
from engine.lab.studies.simulation import simulate
from engine.lab.studies.visit import Visit


@pytest.fixture
def report(pickwise, tmp_path):
    def read(*options):
        status, out, err = pickwise("study", "report", tmp_path / "lab.toml", "--json", *options)
        assert (status, err) == (0, "")
        return json.loads(out)

    return read


def row(rows, **wanted):
    [found] = [each for each in rows if wanted.items() <= each.items()]
    return found


def test_the_papers_tables_from_answers_worked_by_hand(workspace, plan, walk, report):
    taken = {"ratings": 0, "comparisons": 0}
    for extraversion in (1, 1, 2, 2, 6, 6, 7, 7):
        visit = walk(Visit(workspace, plan), "first-list", personality=[extraversion, 4, 4, 4, 4])
        n = taken[visit.arm.name] = taken[visit.arm.name] + 1
        better = visit.arm.name == "comparisons"
        walk(
            visit,
            usability=[n, *[1, 5] * 4, 1] if better else [n, *[3] * 9],  # 90-97.5 or 45-52.5
            quality_1=[3] * 6,
            quality_2=[n + 1, 3, 3, 3, 3, 3],
            preferences_1=n,
            bookmark=n,
        )
    left = walk(Visit(workspace, plan), "usability")
    walk(Visit(workspace, plan), "about")
    found = report()

    sus = row(found["measures"], step="usability")
    assert [sus["arms"][arm]["mean"] for arm in taken] == [48.75, 93.75]
    test = sus["tests"]["comparisons"]
    assert (test["statistic"], test["p"], test["effect"]["value"]) == approx((16, 2 / 70, 1))
    benchmark = row(found["benchmarks"], arm="ratings")
    assert benchmark["test"]["difference"]["value"] == approx(48.75 - 67)
    reciprocal = row(found["measures"], step="bookmark")["arms"]["ratings"]["mean"]
    assert reciprocal == approx((1 + 1 / 2 + 1 / 3 + 1 / 4) / 4)
    given = row(found["measures"], step="preferences-1", measure="preferences")
    assert given["arms"][left.arm.name]["mean"] == (1 + 2 + 3 + 4 + 0) / 5
    change = row(found["changes"], label="Perceived quality", arm="ratings")
    assert change["paired_t"]["difference"]["value"] == approx(0.5 * 100 / 24)
    split = row(found["personality"], step="usability", arm="ratings", trait="extraversion")
    assert (split["low"]["mean"], split["high"]["mean"]) == (46.25, 51.25)
    assert split["correlation"]["effect"]["value"] == 1
    statement = row(found["statements"], step="usability", measure="2")
    assert [statement["arms"][arm]["mean"] for arm in taken] == [3, 1]
    assert row(found["attendance"], arm=left.arm.name)["stopped_at"]["usability"] == 1
    assert row(found["attendance"], arm=None)["stopped_at"]["about"] == 1


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_few_participants_get_a_plain_statement(pickwise, workspace, plan, walk, tmp_path):
    for until in ("about", "usability", None, None, None):
        page = tmp_path / "report.html"
        out = pickwise("study", "report", tmp_path / "lab.toml", "--html", page).out
        assert "No participants yet" in out or "Too few participants" in out
        assert not re.search(r"\b(nan|None|inf)\b", out + page.read_text(encoding="utf-8"))
        walk(Visit(workspace, plan), until)


def test_a_pilot_is_labelled_and_kept_out_of_real_results(workspace, plan, walk, report):
    simulate(workspace, plan, 4)
    walk(Visit(workspace, plan))
    real, pilot = report(), report("--simulated")
    assert (real["participants"], pilot["participants"]) == (1, 4)
    assert "SIMULATED" in pilot["notes"][0] and "SIMULATED" not in str(real)


def test_versions_are_pooled_only_on_request(workspace, plan, study_file, walk, report):
    walk(Visit(workspace, plan))
    changed = load_plan(workspace, study_file(("The program is fun.", "Das macht Spaß.")))
    assert "differs from what these participants saw" in str(report()["notes"])
    assert "The program is fun." in str(report()["wording"])
    for _ in range(2):
        walk(Visit(workspace, changed))
    latest, pooled = report(), report("--version", "all")
    first = latest["versions"][0]["version"]
    assert latest["participants"] == 2 and f"other versions: {first} (1)" in str(latest["notes"])
    assert "The program is fun." not in str(latest["wording"])
    assert report("--version", first[:6])["participants"] == 1
    assert pooled["participants"] == 3 and "POOLED" in str(pooled["notes"])
    assert len(pooled["wording"]) == 5


def test_the_page_is_self_contained_and_keeps_text_as_text(pickwise, study_file, tmp_path):
    path = study_file(
        ('name = "ratings"', 'name = "<script>$a"'),
        ("Finding places", "<img src=x>"),
        ("The program is fun.", "</td><script> [/b]"),
    )
    pickwise("study", "simulate", path, "--participants", 8)
    out = pickwise("study", "report", path, "--simulated", "--html", tmp_path / "r.html").out
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "</td><script> [/b]" in out and "&lt;/td&gt;&lt;script&gt; [/b]" in page
    assert "<svg" in page and not re.search(r"<script|<img|<link|https?:|url\(", page)
    assert "not a web page" in pickwise("study", "report", path, "--html", path).err


@pytest.mark.parametrize("arms", [1, 3])
def test_any_number_of_arms(pickwise, study_file, tmp_path, arms):
    belief = '[[arms]]\nname = "belief"\nmode = "find"\nstrategy = "belief"\nk = 3\n'
    more = '[[arms]]\nname = "c"\nmode = "compare"\nstrategy = "camf"\ncatalog = "south-tyrol"\n'
    edit = (belief + 'answers = ["pick"]', "") if arms == 1 else (belief, more + belief)
    path = study_file(edit, template="whisky")
    pickwise("study", "simulate", path, "--participants", 3 * arms)
    out = pickwise("study", "report", path, "--simulated", "--html", tmp_path / "r.html").out
    assert re.search(r"Finished" + r" +3" * arms + r" *\n", out)
    assert out.count("Tests: ") == arms - 1


def test_charts_keep_long_arm_names_and_a_ranks_own_scale(pickwise, study_file, tmp_path):
    path = study_file(('name = "ratings"', 'name = "star_ratings_with_no_comparisons"'))
    pickwise("study", "simulate", path, "--participants", 4)
    pickwise("study", "report", path, "--simulated", "--html", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    chart = page.split("<figcaption>Reciprocal rank")[1].split("</svg>")[0]
    words = re.findall(r">([^<]+)</text>", chart)
    assert words[:4] == ["0", "0.5", "1", "star_ratings_with_no_comp…"]


def test_without_scipy_the_report_says_what_to_install(pickwise, study_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert "lab extra" in pickwise("study", "report", study_file()).err


def test_a_count_of_nothing_is_printed_like_other_counts(pickwise, workspace, plan, walk, tmp_path):
    walk(Visit(workspace, plan))
    out = pickwise("study", "report", tmp_path / "lab.toml").out
    assert ": 1 participant\n" in out and re.search(r"Ratings, Phase I .* 0\.0 n=1", out)
