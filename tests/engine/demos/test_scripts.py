import random

import pytest

from catalog.errors import UserError
from engine.demos.library import bundled_scripts, load_performance
from engine.simulated import PEOPLE

TEAS = "id,name,strength,price\n" + "".join(
    f"t{n},{name},{n},{3 * n % 7}\n"
    for n, name in enumerate(["Assam", "Bancha", "Ceylon Pekoe", "Darjeeling", "Earl Grey"], 1)
)


@pytest.fixture
def load(tmp_path):
    """A script on five teas, all of which its first round shows."""
    (tmp_path / "teas.csv").write_text(TEAS)

    def run(*steps, head=""):
        cues = ", ".join(f"{{ {step} }}" for step in steps)
        path = tmp_path / "script.toml"
        path.write_text(f'catalog = "teas.csv"\nk = 5\nsteps = [{cues}]\n{head}')
        return load_performance(path)

    return run


def test_every_action_by_position_and_by_name(load):
    performance = load(
        'do = "details", item = "earl grey"',
        'do = "pick", item = "pekoe", say = "{item} of {total}, round {round} {not one}"',
        'do = "undo"',
        'do = "critique", item = "Bancha", feature = "Strength", direction = "more"',
        'do = "undo"',
        'do = "none"',
        'do = "mode", mode = "compare"',
        'do = "rate", card = 2, stars = 4',
        'do = "tie"',
        'do = "skip"',
        'do = "prefer", item = "Asam", over = "t4", say = "{item} over {over}"',
        'do = "focus", only = ["strength>=4"], context = { time = "morning" }',
        'do = "accept", item = "Darjeeling"',
    )
    beats = performance.beats
    assert (beats[0].details, beats[1].answer.item) == ("t5", "t3")
    assert beats[1].caption == "Ceylon Pekoe of 5, round 1 {not one}"
    assert beats[7].answer.item == beats[7].display.shown[1]
    assert beats[10].caption == "Assam over Darjeeling"
    assert beats[-1].display.choice == "t4"
    for at, beat in enumerate(beats):
        assert performance.session(after=at).display == beat.display


@pytest.mark.parametrize("kind", ["buyer", "steady"])
def test_a_person_needs_no_target(load, kind):
    performance = load(head=f'person = {{ kind = "{kind}" }}')
    assert performance.beats[-1].display.choice in performance.catalog.ids


@pytest.mark.parametrize("kind", PEOPLE)
def test_a_person_alone_plays_to_a_choice(load, kind):
    performance = load(head=f'person = {{ target = "Darjeeling", kind = "{kind}" }}')
    choice = performance.beats[-1].display.choice
    assert choice == "t4" if kind == "steady" else choice in performance.catalog.ids


@pytest.mark.parametrize(
    ("steps", "head", "named"),
    [
        ([], "", "nothing to play"),
        (['do = "pik"'], "", "step 1, do: Unknown value 'pik'"),
        (['say = "Hi"', "crd = 1"], "", "step 2: Unknown key 'crd'. Did you mean 'card'"),
        (["card = 1"], "", "step 1: It has card but no action"),
        (['do = "pick"'], "", "step 1: pick needs an item"),
        (['do = "pick", card = 6'], "", "no card 6 here: the round shows 5"),
        (['do = "pick", card = 1, item = "Assam"'], "", "both card and item"),
        (['do = "pick", item = "Xyzzy"'], "", "called 'Xyzzy'"),
        (['do = "pick", item = "Assam"'], 'only = ["strength>1"]', "'Assam' is not shown"),
        (['do = "tie", stars = 3'], "", "tie takes no stars"),
        (['do = "rate", card = 1'], "", "a field 'stars'"),
        (['do = "undo"'], "", "nothing to undo"),
        (['do = "accept", card = 1', 'do = "skip"'], "", "step 2: This session has ended"),
        (['do = "play"'], "", "Add a [person]"),
        (['say = "{totl}"'], "", "Did you mean 'total'"),
        (['say = "{item}"'], "", "Unknown placeholder"),
        ([], 'person = { target = "Assam", kind = "noizy" }', "Did you mean 'noisy'"),
        ([], 'only = ["strength>1"]\nperson = { target = "Assam" }', "outside the limits"),
        (['say = "Hi"'], "seed = ", "not valid TOML"),
        (["do = pick"], "", 'Text goes in straight "double quotes"'),
        (['do = "Pick"'], "", "step 1, do: Unknown value 'Pick'. Did you mean 'pick'"),
        (['direction = "higher"'], "", "Choose from: less, more, other"),
        (['card = "2"'], "", "Expected a whole number, got text in quotes"),
        (['do = "skip", seed = 4'], "", "step 1: seed is for the whole file"),
    ],
)
def test_a_mistake_is_named_with_its_place(load, steps, head, named):
    with pytest.raises(UserError) as raised:
        load(*steps, head=head)
    assert "script.toml" in str(raised.value)
    assert named in str(raised.value)


@pytest.mark.parametrize("name", bundled_scripts())
@pytest.mark.parametrize("seed", [1, 2])
def test_bundled_scripts_hold_whichever_items_are_shown(tmp_path, name, seed):
    text = bundled_scripts()[name].read_text(encoding="utf-8")
    (path := tmp_path / "s.toml").write_text(text.replace("seed = 1", f"seed = {seed}"), "utf-8")
    beats = load_performance(path).beats
    assert beats[-1].display.choice is not None
    assert all(beat.caption and "{" not in beat.caption for beat in beats)


def test_any_script_plays_or_is_refused_in_one_line(load):
    chance = random.Random(1)
    moves = "pick prefer rate tie skip none critique undo accept mode focus details play say"
    odd = ["0", "-1", "1e400", "nan", '""', '"\\u001b[2J"', "[]", "{}", "true", "2027-01-01", "'"]
    usual = {
        "card": ["1", "2", "5"],
        "item": ['"Assam"', '"t2"', '"e"'],
        "over": ["1", '"Bancha"'],
        "stars": ["3"],
        "feature": ['"price"', '"name"'],
        "direction": ['"more"', '"other"'],
        "mode": ['"find"', '"compare"'],
        "only": ['["price>99"]', '["strength=1"]', '["("]'],
        "rounds": ["2"],
        "say": ['"{leader}"', '"{target} {stars}"', '"{0.__class__}"'],
        "seconds": ["0.5"],
    }
    heads = ["", 'mode = "compare"', 'strategy = "critique"', 'mode = "compare"\nstrategy = "camf"']
    heads += [f"want = {{ price = {value} }}" for value in odd]

    def step():
        keys = chance.sample(sorted(usual), chance.choice([0, 0, 0, 0, 1, 2]))
        given = [f"{k} = {chance.choice(usual[k] if chance.random() < 0.8 else odd)}" for k in keys]
        return ", ".join([f'do = "{chance.choice(moves.split())}"', *given])

    played = 0
    for _ in range(150):
        head = chance.choice(heads[: chance.choice([4, 4, 99])]) + '\nperson = { target = "t3" }'
        try:
            load(*(step() for _ in range(chance.randint(1, 4))), head=head)
            played += 1
        except UserError as error:
            assert "\n" not in str(error)
    assert 10 < played < 140
