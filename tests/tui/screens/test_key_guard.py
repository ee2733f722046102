import random
from itertools import accumulate

import pytest
from textual import events
from textual.screen import Screen

from tui.screens.session.key_guard import GuardedApp, KeyGuard, now


def answers(presses, painting=0.02, slow=False):
    """How many of these (time, key) presses answer a round that takes `painting` to appear."""
    guard, count, shown_at, due = KeyGuard(slow), 0, 0.0, None
    for at, key in [*presses, (1e9, "")]:
        if due is not None and due <= at:
            if not guard.held:
                count, shown_at = count + 1, due + painting
            due = None
        wait = guard.wait_for(key, at, seen=due is None and at >= shown_at)
        if wait is not None:
            due = at + wait
    return count


@pytest.mark.parametrize("pause", [0.25, 0.5, 0.66, 1 / 30])
@pytest.mark.parametrize("rate", [25, 30, 60])
@pytest.mark.parametrize("painting", [0.005, 0.03, 0.9])
def test_a_held_key_answers_once(pause, rate, painting):
    stream = [(pause + n / rate, "1") for n in range(3 * rate)]
    assert answers([(0, "1"), *stream], painting) == 1


def test_a_slow_repeat_is_caught_after_its_first():
    assert answers([(0, "1"), *((0.4 + n * 0.09, "1") for n in range(30))]) == 2


def test_a_keyboard_known_to_be_slow_answers_once_a_hold():
    def hold(start):
        return [(start, "1"), *((start + 0.4 + n * 0.09, "1") for n in range(10))]

    assert answers(hold(0), slow=True) == 1
    assert answers([*hold(0), *hold(5), *hold(10)]) == 2 + 1 + 1


@pytest.mark.parametrize("slow", [False, True])
def test_no_press_at_a_natural_pace_is_lost(slow):
    rng = random.Random(0)
    times = accumulate(rng.choice([0.15, rng.uniform(0.15, 1.5)]) for _ in range(2000))
    assert answers([(at, "1") for at in times], slow=slow) == 2000


def test_keys_typed_ahead_are_dropped():
    assert answers([(0, "1"), (0.001, "2"), (0.002, "3"), (0.003, "1")]) == 1


@pytest.mark.parametrize("gap", [0.07, 0.15, 0.25, 0.4, 0.7, 2])
def test_deliberate_presses_of_one_key_all_count(gap):
    assert answers([(n * gap, "1") for n in range(10)]) == 10


def test_a_press_after_letting_go_counts():
    held = [(0, "1"), *((0.5 + n / 30, "1") for n in range(16))]
    assert answers([*held, (1.2, "1"), (1.4, "2")]) == 3


class Question(Screen):
    GUARDED = ("1",)
    BINDINGS = (("1", "app.count"), ("2", "app.count"))
    ready_since = 0.0


class Counting(GuardedApp):
    answers = 0

    def on_mount(self):
        self.push_screen(Question())

    def action_count(self):
        self.answers += 1


async def send(player, key, *times):
    """Presses at these seconds, on a clock that has run out already."""
    start = now() - 10
    for at in times:
        event = events.Key(key, key)
        event.time = start + at
        await player.app.on_event(event)
    await player.settle()
    await player.settle()


async def test_the_app_lets_a_held_key_through_once_if_its_screen_guards_it(drive):
    hold = [0, *(0.5 + n / 30 for n in range(9))]
    async with drive(Counting()) as player:
        await send(player, "1", *hold)
        assert player.app.answers == 1
        await send(player, "2", *hold)
        assert player.app.answers == 1 + len(hold)


async def test_the_app_delivers_a_press_that_only_looked_like_a_repeat(drive):
    async with drive(Counting()) as player:
        await send(player, "1", 0, 0.5)
        assert player.app.answers == 2


async def test_the_app_drops_a_press_made_before_the_question_was_drawn(drive):
    async with drive(Counting()) as player:
        player.app.screen.ready_since = now()
        await send(player, "1", 0)
        assert player.app.answers == 0
