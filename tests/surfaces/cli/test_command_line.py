import os
import pty
import subprocess
import sys
from importlib import import_module
from importlib.metadata import version

import pytest
from typer.main import get_group

from orrin.surfaces.cli.table import COMMANDS, load
from support.live import ORRIN, eventually

HEAVY = {"numpy", "fastapi", "rich", "apsw", "pydantic_settings", "orrin.agent"}


def imported_by(shell, *arguments):
    shell.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    done = shell.run(*arguments)
    assert done.returncode == 0
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_the_table_and_the_modules_agree():
    for name, (module, _) in COMMANDS.items():
        offered = get_group(import_module(module).app).commands
        is_its_only_command = [each for each, _ in COMMANDS.values()].count(module) == 1
        assert offered.keys() <= COMMANDS.keys() if name in offered else is_its_only_command
        assert load(name).help


def test_light_commands_import_nothing_heavy(shell):
    shell.start()
    assert not imported_by(shell, "--help") & {*HEAVY, "pydantic"}
    listings = [
        "status",
        "notices",
        "watch",
        "goals",
        "channels",
        "skills",
        "llm",
        "native",
        "sources",
        "plugins",
    ]
    for command in (*([each] for each in listings), ["say", "hello"], ["recall", "hello"]):
        imported = imported_by(shell, *command)
        assert "orrin.base.home" in imported
        assert not imported & HEAVY


def test_the_version_and_a_mistyped_command(shell):
    assert shell.run("--version").stdout == f"orrin {version('orrin')}\n"
    assert "Did you mean 'status'" in shell.error("stauts")


@pytest.mark.parametrize(
    ("typed", "offered"), [("bac", "backup"), ("service uni", "uninstall"), ("say --j", "--json")]
)
def test_bash_completes_commands_and_options(typed, offered):
    script = f"""eval "$(_ORRIN_COMPLETE=source_bash "$0")"
        COMP_WORDS=(orrin {typed}); COMP_CWORD={len(typed.split())}
        _orrin_completion "$0"; echo "${{COMPREPLY[@]}}" """
    assert subprocess.check_output(["bash", "-c", script, ORRIN], text=True) == f"{offered}\n"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_it_is_refused(shell, no_color):
    shell.environment |= {"NO_COLOR": no_color, "TERM": "xterm"}
    screen, terminal = pty.openpty()
    daemon = shell.spawn("run", "--port=0", "--no-browser", stdout=terminal)
    os.close(terminal)
    try:
        shown = eventually(lambda: os.read(screen, 4096))
    finally:
        daemon.kill()
        daemon.wait()
        os.close(screen)
    assert (b"\x1b[" in shown) == (not no_color)


@pytest.mark.parametrize("options", [[], ["-W", "default"]])
def test_a_library_warns_only_those_who_ask(options):
    script = (
        "import atexit, warnings, orrin.surfaces.cli;"
        "atexit.register(warnings.warn, 'a stray word'); orrin.surfaces.cli.main()"
    )
    done = subprocess.run(
        [sys.executable, *options, "-c", script, "--version"], capture_output=True, check=True
    )
    assert (b"a stray word" in done.stderr) == bool(options)
