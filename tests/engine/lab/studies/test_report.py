import csv
import json
import math
import re
import sys
from collections import Counter
from html import escape

import pytest
from matplotlib.figure import Figure
from pytest import approx

from engine.lab.studies.reading import load_study
from engine.lab.studies.report.analysis import analyse
from engine.lab.studies.report.figures import figures
from engine.lab.studies.simulation import simulate
from engine.lab.studies.visit import Visit
from engine.sessions.log import Answer
from engine.strategies.gamma import Gamma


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
    interaction = found["interactions"][0]  # both arms gained alike
    assert interaction["gains"]["label"] == "Perceived quality, Phase I to Phase II"
    assert (interaction["anova"]["p"], interaction["anova"]["df"]) == (approx(1), [1, 6])
    assert row(found["reliability"], step="quality-1")["alpha"] is None  # nobody differs
    assert (sus["arms"]["ratings"]["median"], sus["arms"]["ratings"]["sd"]) == approx(
        (48.75, 2.5 * math.sqrt(5 / 3))
    )
    statement = row(found["statements"], step="usability", measure="2")
    assert [statement["arms"][arm]["mean"] for arm in taken] == [3, 1]
    assert row(found["attendance"], arm=left.arm.name)["stopped_at"]["usability"] == 1
    assert row(found["attendance"], arm=None)["stopped_at"]["about"] == 1


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_few_participants_get_a_plain_statement(pickwise, workspace, plan, walk, tmp_path):
    for until in ("about", "usability", None, None, None):
        page = tmp_path / "report.html"
        drawn = ("--html", page) if until else ()  # figures are slow
        out = pickwise("study", "report", tmp_path / "lab.toml", *drawn).out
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
    changed = load_study(workspace, study_file(("The program is fun.", "Das macht Spaß.")))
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


@pytest.mark.parametrize("arms", [1, 3])
def test_any_number_of_arms(pickwise, study_file, arms):
    belief = '[[arms]]\nname = "belief"\nmode = "find"\nstrategy = "belief"\nk = 3\n'
    more = '[[arms]]\nname = "c"\nmode = "compare"\nstrategy = "camf"\ncatalog = "south-tyrol"\n'
    edit = (belief + 'answers = ["pick"]', "") if arms == 1 else (belief, more + belief)
    path = study_file(edit, template="whisky")
    pickwise("study", "simulate", path, "--participants", 3 * arms)
    out = pickwise("study", "report", path, "--simulated").out
    assert re.search(r"Finished" + r" +3" * arms + r" *\n", out)
    assert out.count("Tests: ") == arms - 1


def test_an_arm_that_gains_more_shows_as_an_interaction(workspace, plan, walk, report):
    for step in (0, 0, 1, 1, 0, 0, 1, 1):
        visit = walk(Visit(workspace, plan), "preferences-1")
        gain = step + 2 * (visit.arm.name == "comparisons")
        walk(visit, quality_1=[1, 3, 3, 3, 3, 3], quality_2=[1 + gain, 3, 3, 3, 3, 3])
    found = report()["interactions"][0]
    # Gains of 0 0 1 1 against 2 2 3 3: sums of squares of 8 between and 2 within.
    assert found["anova"]["statistic"] == approx(8 / (2 / 6))
    test = found["gains"]["tests"]["comparisons"]
    assert (test["p"], test["difference"]["value"]) == approx((2 / 70, 2 * 100 / 24))


def test_a_revised_strategy_is_never_pooled_in_silence(
    workspace, plan, walk, report, monkeypatch, pickwise, tmp_path
):
    walk(Visit(workspace, plan))
    revision = Gamma.revision
    monkeypatch.setattr(Gamma, "revision", revision + 1)
    walk(Visit(workspace, plan))
    cause = f"gamma changed from revision {revision} to {revision + 1}"
    latest, pooled = report(), report("--version", "all")
    assert (latest["participants"], pooled["participants"]) == (1, 2)
    assert cause in str(latest["notes"]) and cause in str(pooled["notes"])
    out = pickwise("study", "report", tmp_path / "lab.toml", "--version", "all").out
    assert "Results by arm (pooled)" in out


@pytest.fixture
def cross(workspace, study_file):
    """Takes one person through the crossover. `agree(arm, period)` answers its first statement."""
    workspace.database.rows("PRAGMA synchronous = OFF")
    check = '{ text = "The suggestions appealed to me." },'
    edit = (check, check + '{ text = "Choose Agree.", expect = 4 },')
    loaded = load_study(workspace, study_file(edit, template="crossover"))

    def take_part(agree=lambda arm, period: 3, adult=1, check=4, sources=(1,), comment="Fine"):
        visit, period = Visit(workspace, loaded), 0
        while visit.page():
            step = visit.study.route[visit.position].id
            reply = {
                "background": {"adult": adult, "sources": list(sources)},
                "usability": {str(at): 3 for at in range(1, 11)},
                "closing": {"attention": 2, "comments": comment},
            }.get(step, True)
            if step == "quality":
                period += 1
                points = [agree(visit.arm.name, period), check, 3, 3, 3, 3, 3]
                reply = {str(at): point for at, point in enumerate(points, 1)}
            visit.submit(reply)
        return visit

    return take_part


def test_a_crossover_is_tested_in_pairs_and_for_its_order(cross, report):
    for _ in range(8):
        cross(lambda arm, period: 2 * (arm == "belief") + period)
    found, point = report(), 100 / 24
    orders = [(group["arm"], group["finished"]) for group in found["attendance"]]
    assert orders == [("adaptive → belief", 4), ("belief → adaptive", 4)]
    quality = row(found["measures"], step="quality")
    test = quality["tests"]["belief"]
    assert (test["method"], test["n"], test["p"]) == ("Wilcoxon signed-rank", 8, approx(2 / 256))
    assert quality["paired_t"]["belief"]["difference"]["value"] == approx(2 * point)
    order = row(found["order_effects"], step="quality")
    assert (order["period"]["difference"]["value"], order["period"]["p"]) == approx((point, 2 / 70))
    assert order["carry_over"]["note"] == "no variation"
    settled = row(found["measures"], measure="accepted")
    assert settled["tests"]["belief"]["method"] == "McNemar's exact"
    assert settled["arms"]["belief"]["high"] == approx(0.3244, abs=1e-4)  # Wilson's, for 0 of 8
    assert [each["arm"] for each in found["reliability"]] == ["adaptive", "belief"] * 2


def test_those_left_out_are_counted_and_checks_are_no_outcomes(cross, report, pickwise, tmp_path):
    cross(sources=(1, 2), comment="Lovely")
    cross(sources=(2,), comment="")
    cross(adult=2)
    cross(check=1, comment="Careless")
    code = cross().code
    assert not pickwise("study", "exclude", tmp_path / "lab.toml", code, "--reason", "Staff").status
    found = report()
    assert found["participants"] == 2
    reasons = sum((Counter(group["left_out"]) for group in found["attendance"]), Counter())
    assert reasons == {"screened out": 1, "failed attention checks": 1, "Staff": 1}
    assert "3 participants: " in str(found["notes"]) and code not in str(found)
    quality = [each["measure"] for each in found["statements"] if each["step"] == "quality"]
    assert quality == ["1", "3", "4", "5", "6", "7"]
    assert row(found["measures"], step="quality")["arms"]["belief"]["mean"] == 50
    sources, comments = found["replies"]
    assert list(sources["chosen"][""].values()) == [1, 2, 0, 0, 0]
    assert comments["written"] == {"": ["Lovely"]}
    out = pickwise("study", "report", tmp_path / "lab.toml").out
    assert re.search(r"Reviews +2 +100", out) and "Left out: Staff" in out


def test_a_rule_added_afterwards_applies_and_may_leave_nobody(cross, report, pickwise, tmp_path):
    cross()
    path = tmp_path / "lab.toml"
    text = path.read_text(encoding="utf-8").replace("\nfailed_checks = 1", "\nfaster_than = 9999")
    path.write_text(text, encoding="utf-8")
    assert report()["participants"] == 0
    out = pickwise("study", "report", path, "--html", tmp_path / "r.html").out
    assert "Left out: too fast" in out and "differs" not in out


def test_yes_or_no_between_arms_gets_fishers_test(workspace, study_file, walk, report):
    loaded = load_study(workspace, study_file(template="whisky"))
    for _ in range(8):
        visit = walk(Visit(workspace, loaded), "search")
        if visit.arm.name == "belief":
            visit.session.answer(Answer("accept", visit.session.display.shown[0]))
        visit.submit()
    settled = row(report()["measures"], measure="accepted")
    assert settled["tests"]["belief"]["p"] == approx(2 / 70)
    assert [settled["arms"]["belief"][end] for end in ("low", "high")] == approx([0.51, 1], 0.01)


def test_the_files_and_the_page_keep_text_as_text(cross, pickwise, tmp_path, study_file):
    typed = r"=1+1 </td><script> [/b] \input{x} 50% $a_b$ & -- 例"
    for agreement in (1, 2, 4):
        cross(lambda arm, period, agreement=agreement: agreement, comment=typed)
    path, folder, page = tmp_path / "lab.toml", tmp_path / "paper", tmp_path / "r.html"
    out = pickwise("study", "report", path, "--html", page, "--out", folder).out
    html = page.read_text(encoding="utf-8")
    assert (
        typed in out and escape(typed) in html and "Choose Agree." not in html.split("Wording")[0]
    )
    assert "<svg" in html and not re.search(r"<script|<img|<link|https?:|url\([^#]", html)
    assert "not a web page" in pickwise("study", "report", path, "--html", path).err

    def rows(name):
        with (folder / f"table-{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    comments = "is-there-anything-that-you-would-like-to-tell-us"
    assert rows(comments)[0]["Answer"] == "'" + typed
    quality = row(rows("results-by-arm"), Measure="Perceived quality", Arm="belief")
    assert float(quality["Mean"]) == approx(100 * (10 + 4 / 3) / 24)
    assert float(quality["Mean low"]) < float(quality["Median"]) < float(quality["Mean high"])
    latex = (folder / f"table-{comments}.tex").read_text(encoding="utf-8")
    assert r"{[}/b{]} \textbackslash{}input\{x\} 50\% \$a\_b\$ \& -{}-" in latex
    assert (folder / "figure-perceived-quality.pdf").read_bytes().startswith(b"%PDF")
    drawing = (folder / "figure-perceived-quality-by-statement.svg").read_text(encoding="utf-8")
    assert "The suggestions appealed to me." in drawing


def test_figures_show_each_participant_and_each_share(workspace, plan, walk):
    for first in (1, 1, 3, 3, 5, 5, 5, 5):
        walk(Visit(workspace, plan), usability=[first, *[3] * 9])
    drawn = {f.title: f for part in figures(analyse(workspace, plan.study)).values() for f in part}
    drawn["Usability (SUS), Phase I"].draw(axes := Figure().subplots())
    swarms = [line.get_xydata().tolist() for line in axes.lines if line.get_marker() == "o"]
    assert [sorted(y for _, y in swarm) for swarm in swarms] == [[45, 50, 55, 55]] * 2
    assert len({tuple(spot) for swarm in swarms for spot in swarm}) == 8
    drawn["Usability (SUS), Phase I, by statement"].draw(axes := Figure().subplots())
    bars = [(point[0].get_x(), point[0].get_width()) for point in axes.containers]
    assert bars == [(-37.5, 25), (-12.5, 0), (-12.5, 25), (12.5, 0), (12.5, 50)]


def test_without_scipy_the_report_says_what_to_install(pickwise, study_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert "lab extra" in pickwise("study", "report", study_file()).err


def test_a_count_of_nothing_is_printed_like_other_counts(pickwise, workspace, plan, walk, tmp_path):
    walk(Visit(workspace, plan))
    out = pickwise("study", "report", tmp_path / "lab.toml").out
    assert ": 1 participant\n" in out and re.search(r"(ratings|comparisons) +1 +0\.0 +– +0\.0", out)
