"""The manual's examples run, its links lead somewhere, and it covers every command."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from engine.sessions.log import Options
from engine.workspace.sessions import start_session
from tui.commands.main import cli

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(group=cli, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


@pytest.fixture
def newcomer(tmp_path):
    """Runs a program in an empty folder, with `pickwise` on the path."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(*program):
        done = subprocess.run(
            program, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page.read_text("utf-8"), "sh")], ids=lambda p: p.name
)
def test_shell_examples_run(page, newcomer):
    assert newcomer("bash", "-e", "-c", "".join(blocks(page.read_text("utf-8"), "sh")))


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p.read_text("utf-8"), "python")], ids=lambda p: p.name
)
def test_python_examples_run_as_one_script(page, newcomer, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page.read_text("utf-8"), "python")))
    assert newcomer(sys.executable, "example.py")


def test_the_sql_example_runs(workspace, whisky):
    session = start_session(workspace, whisky, Options())
    session.pick(session.display.shown[1])
    (example,) = blocks(MANUAL, "sql")
    assert workspace.database.rows(example)[0][:2] == (2, 1)


@pytest.mark.parametrize(
    "line", sorted(set(re.findall(r"^\$ pickwise (.*)", "".join(blocks(MANUAL, "console")), re.M)))
)
def test_examples_that_need_a_screen_or_files_use_real_commands_and_options(line):
    words = shlex.split(re.split(r" [>|] | \\$", line)[0], comments=True)
    command = cli
    while words and isinstance(command, click.Group) and not words[0].startswith("-"):
        command = command.get_command(None, words.pop(0))
    known = {name for parameter in command.params for name in parameter.opts}
    assert {word for word in words if re.match(r"--?[a-z]", word)} <= known


@pytest.mark.parametrize(("path", "command"), list(commands()), ids=lambda value: str(value)[:30])
def test_every_command_has_help_and_docs(path, command):
    assert command.help
    assert all(option.help for option in command.params if isinstance(option, click.Option))
    assert re.search(rf"(pickwise |`){' '.join(path)}\b", MANUAL)


def test_every_table_is_documented(workspace):
    page = (TOP / "docs" / "database.md").read_text("utf-8")
    names = workspace.database.db.table_names() + workspace.database.db.view_names()
    assert [name for name in names if "sqlite_" not in name and f"| `{name}` |" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings}
            assert anchor in slugs
