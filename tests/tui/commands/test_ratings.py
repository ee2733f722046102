import json

import pytest

from catalog.importing import import_file
from engine.evidence import Traits
from engine.ratings.adding import add_ratings
from engine.ratings.columns import Naming
from engine.sessions.log import Options
from engine.workspace.sessions import start_session

HEADLESS = ("--user", "column 1", "--item", "column 2", "--rating", "column 3")
CLEAN = "user,item,rating\nann,a,5\nann,b,3\nbob,a,1\n"


@pytest.fixture
def catalog(workspace, make_catalog):
    made = make_catalog(kind=("category", "xxyy"))
    workspace.catalogs.add(made)
    return made


@pytest.fixture
def run(pickwise, tmp_path, catalog):
    def add_text(text, *flags, name="r.csv", into="test"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return pickwise("ratings", "add", tmp_path / name, "--catalog", into, *flags)

    return add_text


@pytest.fixture
def add(run):
    def reported(text, *flags, **where):
        outcome = run(text, "--json", *flags, **where)
        assert outcome.status == 0, outcome.err
        return json.loads(outcome.out)

    return reported


@pytest.fixture
def stored(workspace):
    def read(columns="user, item, stars"):
        sql = f"SELECT {columns} FROM opinions WHERE replaced_by IS NULL ORDER BY user, item, 1"
        return workspace.database.rows(sql)

    return read


def counts(report):
    return report["new"], report["changed"], report["known"]


def one_each(*ratings):
    return "user,item,rating\n" + "".join(f"u{n:03},a,{r}\n" for n, r in enumerate(ratings))


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (CLEAN, ()),
        ("Stars;Product ID;User_ID\n5,0;A;ann\n3,0;B;ann\n1,0;A;bob\n", ()),
        ("reviewer,name,score\nann,Item a,5/5\nann,ITEM  B,3 stars\nbob,a,★\n", ()),
        ("user,round,item,score,winner\nann,1,a,5,yes\nann,1,b,3,no\nbob,1,a,1,no\n", ()),
        ("name,item,rating\nann,a,5\nann,b,3\nbob,a,1\n", ()),
        ("ann|a|5\nann|b|3\nbob|a|1\n", (*HEADLESS, "--separator", "|", "--header-row", "0")),
        ("ann,a,5\nann,b,3\nbob,a,1\n", ()),
        ("Benutzer;Film;Bewertung\nann;a;5 - top\nann;b;3 (ok)\nbob;a;1\n", ()),
        ("user,item,rating\nann,a,Excellent\nann,b,good\nbob,a,Poor\n", ()),
        (",a,b,c\nann,5,3,\nbob,1,-,\n", ()),
        ("Timestamp,Name,Like? [Item a],Like? [Item b]\n2024-01-05,ann,5,3\n,bob,1,\n", ()),
        ("title,ann,bob\nItem a,5,1\nItem b,3,\n", ("--people-across",)),
        ("x,y,z\nann,a,5\nann,b,3\nbob,a,1\n", ("--user", "X", "--item", "y", "--rating", "z")),
        ("user,item,rating\nann,a,1\nann,b,2\nbob,a,3\n", ("--scale", "3", "1")),
    ],
)
def test_usual_spellings_give_the_same_ratings(add, stored, text, flags):
    add(text, *flags)
    assert stored() == [("ann", "a", 5), ("ann", "b", 3), ("bob", "a", 1)]


@pytest.mark.parametrize(
    ("given", "stars"),
    [
        ((0, 1, 2), (1, 3, 5)),
        ((0, 0, 0, 0, 1, 2), (1, 1, 1, 1, 3, 5)),
        ((0, 1, 5) * 4, (1, 1.8, 5) * 4),
        ((0, 50, 100) * 4, (1, 3, 5) * 4),
        ((0, 0, 0, 3, 4, 5), (3, 4, 5)),
        ((*[0] * 30, 1, 7, 10), (1, 1 + 4 * (6 / 9), 5)),
        (("0/5", "0/5", "4/5", "5/5"), (1, 1, 4.2, 5)),
        ((4, 5), (4, 5)),
        ((1, 10, 5.5), (1, 5, 3)),
        ((60, 80, 100), (1, 3, 5)),
        (("like", "dislike"), (5, 1)),
        (("1/10", "4/10", "2/5"), (1, 1 + 4 * (3 / 9), 1 + 4 * (3 / 9))),
        (("★★★½", "★"), (3.5, 1)),
        ((1, 2, 3) * 10, (1, 3, 5) * 10),
        ((-1, 1, 3, 5), (1, 3, 5)),
        ((10, *[90] * 11), (1, *[5] * 11)),
        ((1, 2, 3, 4, 5, 999), (1, 2, 3, 4, 5)),
        ((-99, 60, 70, 80, 90, 100, 8500), (1, 2, 3, 4, 5)),
        ((1, 5) * 10 + (10,), (1, 5) * 10 + (5,)),
    ],
)
def test_any_scale_maps_onto_five_stars_and_strays_do_not_flatten_it(add, stored, given, stars):
    add(one_each(*given))
    assert [value for (value,) in stored("stars")] == list(stars)


def test_movielens_files_need_no_flags(add, stored):
    add("1::a::5::978300760\n1::b::3::978302109\n2::a::1::978301968\n", name="ratings.dat")
    assert stored() == [("1", "a", 5), ("1", "b", 3), ("2", "a", 1)]


def test_numbered_pairs_with_no_header_are_not_taken_for_ratings(run, pickwise, tmp_path):
    (tmp_path / "n.csv").write_text("id,name\n" + "".join(f"{n},N{n}\n" for n in range(9)))
    pickwise("catalog", "add", tmp_path / "n.csv")
    assert "--item" in run("".join(f"ann,{n},{n + 1}\n" for n in range(8)), into="n").err


def test_a_file_with_no_user_is_one_persons(add, stored):
    add("winner,loser\nb,a\n", "--by", "bob")
    add("Name,Rating,Review\nItem c,4,Fine\n", "--by", "ann", name="mine.csv")
    assert stored("user, item, other") == [("ann", "c", None), ("bob", "b", "a")]


def test_a_few_more_ratings_keep_the_earlier_scale_and_their_own_value(add, stored):
    add(one_each(60, 100))
    add("user,item,rating\nzed,b,80\nzed,c,90\n", name="more.csv")
    assert stored("rating, stars")[2:] == [(80, 3), (90, 4)]


def test_a_file_counts_once_however_it_comes_back(add, stored, workspace):
    assert counts(add(CLEAN)) == (3, 0, 0)
    resaved = "Rating;User;Item\r\n1.0;Bob;a\r\n3.0;ann;b\r\n5.0;ann;Item a\r\n"
    assert counts(add(resaved, name="copy.csv")) == (0, 0, 3)
    assert len(workspace.ratings.listings()) == 1
    assert counts(add(CLEAN.replace("b,3", "b,4") + "cy,c,2\n")) == (1, 1, 2)
    assert stored() == [("ann", "a", 5), ("ann", "b", 4), ("bob", "a", 1), ("cy", "c", 2)]


def test_user_numbers_survive_a_spreadsheet(add):
    add("user,item,rating\n007,a,5\n12,a,3\n")
    assert counts(add("user,item,rating\n7,a,5\n12.0,a,3\n")) == (0, 0, 2)


def test_either_of_a_pair_can_be_named_the_winner(add, stored):
    add("user,item1,item2,block\nann,a,c,2\nann,d,c,1\n", "--winner", "item2")
    assert stored("item, other") == [("c", "a"), ("c", "d")]


def test_repeats_within_a_file_count_as_their_mean(add, workspace, catalog):
    add(one_each(5) + "u000,a,2\n")
    assert list(workspace.crowds.opinions(catalog).ratings.stars) == [3.5]


def test_unknown_items_and_bad_rows_are_reported(run):
    out = run(CLEAN + "cy,zz,4\ncy,Item,4\ncy,b,great\n,b,3\ncy,c,\ncy,d,500\n").out
    assert "Added 3 ratings" in out
    assert "2 rows, from row 5, for an unknown item: 'zz', 'Item'" in out
    assert "row 7, for not a rating: 'great'" in out
    assert "row 8, for no user" in out and "row 9, for no rating" in out
    assert "row 10, for a rating off the scale: '500'" in out


@pytest.mark.parametrize(
    ("text", "flags", "says"),
    [
        ("x,item,rating\nann,a,5\n", (), "--user"),
        ("user,x,rating\nann,a,5\n", (), "--item"),
        ("user,item,taste,nose\nann,a,5,4\n", (), "--rating"),
        ("user,item,score,points\nann,a,5,4\n", (), "--rating"),
        ("user,item,rating\nann,zz,5\n", (), "unknown item ('zz')"),
        ("user,item1,item2,label\nann,a,b,0\nann,a,c,1\n", (), "which item 0"),
        ("user,item1,item2,took\nann,a,c,c\nann,d,c,d\n", (), "--outcome"),
        ("user,item,rating\n", (), "no rows"),
        ("item,rating\na,5\n", (), "--by"),
        ("a,ann,5\nb,ann,3\n", (), "--item"),
        ("title,ann,bob\nItem a,5,1\n", (), "--people-across"),
        ("user,item,chosen\nann,a,1\nann,b,0\n", (), "--task"),
        ("user,task,item,chosen\nann,1,a,2\nann,1,b,2\n", (), "'2' in row 2"),
        ("user,task,item,chosen\nann,1,a,0\nann,1,b,0\n", (), "No task has a chosen row"),
        ("user,item,rating\n" + "ann,a,0\n" * 9 + "bo,a,1\ncy,a,5\n" * 2, (), "--scale 1 5"),
        ("user,item,My Rating\nann,a,0\nann,b,1\nann,c,5\n", (), "0 in 'My Rating'"),
        (CLEAN, ("--rating", "ratng"), "Did you mean 'rating'"),
        ("ann,a,5\nann,b,3\n", ("--catalog", "tset"), "Did you mean 'test'"),
        (CLEAN, ("--scale", "3", "3"), "--scale"),
        (CLEAN, ("--catalog", "tset"), "Did you mean 'test'"),
    ],
)
def test_a_mistake_names_its_mend_and_changes_nothing(run, workspace, text, flags, says):
    before = list(workspace.database.db.conn.iterdump())
    outcome = run(text, *flags)
    assert outcome.status == 1 and says in outcome.err and outcome.err.count("\n") == 1
    assert list(workspace.database.db.conn.iterdump()) == before


@pytest.mark.parametrize(
    "text",
    [
        "user,winner,loser,tie\nann,b,a,no\nann,d,c,yes\n",
        "user,item_a,item_b,winner\nann,a,b,b\nann,c,d,tie\n",
        "user,item1,item2,winner\nann,a,b,Item B\nann,c,d,Tie.\n",
        "user,item1,item2,winner,tie\nann,a,b,2.0,0.0\nann,c,d,1.0,1.0\n",
        "user,left,right,choice\nann,a,b,right\nann,c,d,equal\n",
        "user,item1,item2,result\nann,a,b,2\nann,d,c,draw\n",
    ],
)
def test_comparisons_in_their_usual_shapes(add, stored, text):
    assert counts(add(text)) == (2, 0, 0)
    assert stored("item, other, tie") == [("b", "a", 0), ("c", "d", 1)]
    assert counts(add(text)) == (0, 0, 2)


def test_attributes_are_read_with_age_at_the_time(add, workspace, catalog):
    add(
        "user,item,rating,date,DOB,Sex,Extroversion\n"
        "ann,a,5,2013-06-09,30/01/1990,F,6\nbob,a,1,2012-01-01,1.7.50,?,99\ncy,a,1,,29221,m,\n"
    )
    assert workspace.crowds.opinions(catalog).traits == [
        Traits("18-24", "female", extraversion=6),
        Traits("55-64"),
        Traits("25-34", "male"),
    ]


def test_a_context_column_named_later_counts_nothing_twice(add, workspace, catalog):
    rows = (
        f"u{n},{item},{5 if (item == 'c') == (glass == 'Tall') else 1},{glass}\n"
        for n, glass in enumerate(["Tall", "Short"] * 6)
        for item in "bc"
    )
    text = "user,item,rating,Glass\n" + "".join(rows)
    assert add(text)["unused"] == ["Glass"]
    assert counts(add(text, "--context", "glass")) == (0, 24, 0)
    assert counts(add(text)) == (0, 0, 24)
    for glass, best in (("tall", "c"), ("Short", "b")):
        options = Options(mode="compare", strategy="camf", context={"Glass": glass})
        assert start_session(workspace, catalog, options).ranking(1) == [best]


def test_context_joins_the_factors_that_a_catalog_declares(add, workspace):
    places = workspace.catalogs.open("south-tyrol")
    rows = f"user,item,rating,Weather,ctx_party\nann,{places.ids[0]},5,4,Large\n"
    add(rows, into="south-tyrol")
    assert {"weather": "rainy", "party": "large"} in workspace.crowds.opinions(places).contexts
    session = start_session(workspace, places, Options(context={"party": "large"}))
    assert session.context == {"party": "large"}


def test_removing_a_file_brings_back_what_it_replaced(add, pickwise, stored):
    add(CLEAN)
    add("user,item,rating\nann,b,4\n", name="later.csv")
    listed = json.loads(pickwise("ratings", "list", "--json").out)
    assert [(f["name"], f["ratings"]) for f in listed] == [("r.csv", 2), ("later.csv", 1)]
    assert pickwise("ratings", "remove", "later.csv", "--catalog", "test").status == 0
    assert ("ann", "b", 3) in stored()
    assert pickwise("ratings", "remove", "--catalog", "test").status == 1
    assert pickwise("catalog", "remove", "test").status == 0
    assert pickwise("ratings", "remove", "--all", "--catalog", "test").status == 0
    assert stored() == []


def test_evaluate_people_reports_the_chosen_methods(add, pickwise):
    rows = (f"u{n},{item},{1 + at}\n" for n in range(4) for at, item in enumerate("abcd"))
    add("user,item,rating\n" + "".join(rows))
    command = ("evaluate", "people", "test", "-m", "popularity,gamma", "--folds", "2")
    faithful = json.loads(pickwise(*command, "--json").out)["answers"]["faithful"]
    assert list(faithful) == ["popularity", "gamma"]
    assert faithful["popularity"]["reciprocal_rank"][0]["mean"] == 1
    assert "Unseen pairs" in pickwise(*command).out


def test_sts_makes_its_own_catalog(pickwise, shared_data, workspace, tmp_path):
    original, copy = shared_data("sts/Data_STS.csv"), tmp_path / "alone.csv"
    copy.write_bytes(original.read_bytes())
    first, again = (
        json.loads(pickwise("ratings", "add", path, "--catalog", "sts", "--json").out)
        for path in (original, copy)
    )
    assert (first["new"], first["people"], first["unused"]) == (2534, 325, [])
    assert counts(again) == (0, 0, 2534)
    catalog = workspace.catalogs.open("sts")
    assert (len(catalog), len(catalog.spec.context), catalog.names[0]) == (249, 14, "Place 1")
    opinions = workspace.crowds.opinions(catalog)
    assert {"companion": "family"} in opinions.contexts
    assert {"18-24", "25-34"} <= {traits.age_band for traits in opinions.traits}


@pytest.mark.parametrize(
    ("items", "opinions", "added", "left_out"),
    [
        ("whisky-ratings/items.csv", "whisky-ratings/ratings.csv", 9170, 0),
        ("mexico-restaurants/geoplaces2.csv", "mexico-restaurants/rating_final.csv", 1161, 0),
        ("car-pairs/items1.csv", "car-pairs/prefs1.csv", 2675, 298),
    ],
)
def test_public_data_loads_as_it_is(
    pickwise, shared_data, workspace, items, opinions, added, left_out
):
    workspace.catalogs.add(import_file(shared_data(items), "data").catalog)
    outcome = pickwise("ratings", "add", shared_data(opinions), "--catalog", "data", "--json")
    report = json.loads(outcome.out)
    assert (report["new"], sum(left["rows"] for left in report["left_out"])) == (added, left_out)


SURVEY = [
    ("ann", 1, "abc", "b"),
    ("ann", 2, "abd", ""),
    ("ann", 10, "cd", "d"),
    ("bo", 1, "abc", "c"),
]


def survey(header="user,task,item,chosen", yes="1", no="0", step=1, tasks=SURVEY):
    rows = [
        f"{user},{task},{item},{yes if item in chosen else no}\n"
        for user, task, items, chosen in tasks
        for item in items
    ]
    return f"{header}\n{''.join(sorted(rows[::step], key=lambda row: row[0]))}"


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (survey(), ()),
        (survey(step=-1), ()),
        (survey("user,task,item,chosen,stars", "1,4", "0,3"), ()),
        (survey("Respondent ID,Choice set,Product,Choice", "TRUE", "FALSE"), ()),
        (survey("user,question,item,selected", "x", ""), ()),
        (survey(yes="1.0", no="0.0") + "ann,2,None of these,1.0\n", ()),
        (survey("id,q,alt,y"), ("--user", "id", "--task", "q", "--item", "alt", "--chosen", "y")),
    ],
)
def test_survey_choices_come_back_whole_and_in_order(add, workspace, catalog, text, flags):
    report = add(text, *flags)
    assert (report["kind"], report["new"], report["none_chosen"]) == ("choices", 3, 1)
    assert report["left_out"] == []
    pairs = workspace.crowds.opinions(catalog).comparisons
    read = zip(pairs.task, pairs.winner, pairs.loser, strict=True)
    assert [f"{t}{'abcd'[w]}{'abcd'[x]}" for t, w, x in read] == ["0ba", "0bc", "1dc", "2ca", "2cb"]
    assert counts(add(survey())) == (0, 0, 3)


def test_a_changed_choice_replaces_the_old_and_odd_tasks_are_reported(run, stored):
    assert '1 task with no chosen row as answered "none"' in run(survey()).out
    tasks = [("ann", 7, "cba", "a"), ("cy", 1, "abc", "ab"), ("cy", 2, "az", "z")]
    out = run(survey(tasks=tasks)).out
    assert "1 replaced" in out and "3 rows, from row 5, for a task with several chosen" in out
    assert "unknown item: 'z'" in out and "row 8, for a task with no known item" in out
    assert sorted(stored("user, item")) == [("ann", "a"), ("ann", "d"), ("bo", "c")]


def test_public_surveys_load_as_they_are(pickwise, shared_data, workspace):
    for name, expected in (("camera", (3969, 1343)), ("electricity", (4308, 0))):
        folder = shared_data(f"{name}-choices")
        workspace.catalogs.add(import_file(folder / "items.csv", name).catalog)
        report = add_ratings(workspace, folder / "choices.csv", name, Naming())
        assert (report.new, report.none_chosen, report.left_out) == (*expected, [])


def test_the_zeros_of_a_reading_list_are_unrated_unless_the_scale_says_otherwise(add):
    text = "Title,My Rating,Average Rating\nItem a,0,3.4\nItem b,4,3.5\nItem c,0,3.6\nItem d,5,4\n"
    report = add(text, "--by", "me")
    assert (report["new"], report["scale"], report["left_out"][0]["rows"]) == (2, [1, 5], 2)
    assert counts(add(text, "--by", "me", "--scale", "0", "5")) == (2, 1, 1)


@pytest.mark.parametrize(("header", "date"), [("Date Rated", "Date Rated"), ("Seen by", None)])
def test_an_items_year_is_not_the_date_of_its_rating(add, header, date):
    report = add(f"Your Rating,{header},Title,Year\n7,2024-03-01,Item a,1960\n", "--by", "me")
    assert report["columns"].get("date") == date


@pytest.mark.parametrize("by_path", [True, False])
def test_a_file_that_is_read_differently_keeps_its_ratings(
    add, pickwise, workspace, tmp_path, by_path
):
    path = tmp_path / "wines.csv"
    path.write_text("name,year,price\nRiesling,2019,9\nRiesling,2021,14\nMerlot,2020,11\n")
    name = str(path) if by_path else "wines"
    if not by_path:
        pickwise("catalog", "add", path)
    rated = workspace.catalogs.open(name).ids[1]
    add(f"user,item,rating\nann,{rated},5\n", into=name)
    path.with_suffix(".toml").write_text('[file]\nignore = ["price"]\n')
    if not by_path:
        pickwise("catalog", "remove", name)
        pickwise("catalog", "add", path)
    again = workspace.catalogs.open(name)
    assert "price" not in again.columns
    assert list(workspace.crowds.opinions(again).ratings.item) == [1]


@pytest.mark.parametrize(("stop", "status"), [(MemoryError, 0), (KeyboardInterrupt, 130)])
def test_when_training_stops_the_ratings_are_said_to_be_saved(
    run, stored, monkeypatch, stop, status
):
    def train(*_):
        raise stop

    monkeypatch.setattr("engine.workspace.crowds.Crowds.train", train)
    outcome = run(CLEAN)
    assert outcome.status == status and "The ratings are saved, but training" in outcome.err
    assert "Added 3 ratings" in outcome.out and len(stored()) == 3
