"""The real program in a real pseudo-terminal."""

import re
import signal
import sys

from benchmarks.terminal import Terminal

PICKWISE = (sys.executable, "-m", "tui")


def finish(terminal):
    while terminal.child.isalive():
        terminal.read(0.05)
    return terminal.child.exitstatus


def test_a_whole_dialog_survives_kill_9(workspace, whisky):
    with Terminal([*PICKWISE, "find", "--seed", "3"]) as terminal:
        for number, key in enumerate("1122", 1):
            terminal.wait_for(f"Round {number} ", "q quit")
            terminal.send(key)
        terminal.wait_for("Round 5 ")
        last = workspace.sessions.steps(workspace.sessions.latest())[-1]
        cards = [whisky.names[whisky.row(item)].split()[0] for item in last.display.shown]
        terminal.wait_for(*cards)
        terminal.child.kill(signal.SIGKILL)
    with Terminal([*PICKWISE, "resume"]) as terminal:
        terminal.wait_for("Round 5 ", "your pick", *cards, "q quit")
        terminal.send("a")
        terminal.wait_for("Runners-up")
        terminal.send("q")
        (past,) = workspace.sessions.history()
        terminal.child.expect_exact(f"Your choice: {past.choice_name} (".encode())
        assert finish(terminal) == 0


def test_a_byte_that_is_not_utf_8_is_ignored(workspace):
    with Terminal([*PICKWISE, "find"]) as terminal:
        terminal.wait_for("Round 1 ", "q quit")
        terminal.child.send(b"\xff")
        terminal.send("1")
        terminal.wait_for("Round 2 ")
        assert len(workspace.sessions.steps(workspace.sessions.latest())) == 2


def test_without_colour_a_list_still_shows_its_cursor():
    with Terminal(PICKWISE, environment={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("Limits")
        terminal.send("k")
        terminal.wait_for("2 cards", "6 cards")
        marked = {
            text.strip("│ "): terminal.screen.buffer[y][text.index("cards")].underscore
            for y, text in enumerate(terminal.screen.display)
            if re.search(r"\d cards", text)
        }
        assert [text for text, underlined in marked.items() if underlined] == ["2 cards"]


def test_queued_keys_answer_once_and_leaving_says_how_to_resume(workspace):
    with Terminal([*PICKWISE, "find"], environment={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("Round 1 ", "q quit")
        terminal.send("1" * 20)
        terminal.wait_for("Round 2 ")
        cells = [cell for line in terminal.screen.buffer.values() for cell in line.values()]
        assert {cell.fg for cell in cells} | {cell.bg for cell in cells} == {"default"}
        terminal.send("\x03")
        terminal.child.expect(re.compile(rb"pickwise resume (\w+)\s"))
        (past,) = workspace.sessions.history()
        assert (past.session, past.cycles) == (terminal.child.match[1].decode(), 2)
