"""The `orrin` command."""

import os
import sys

import typer

from orrin.cli import channels, connections, goals, llm, native, skills, upkeep
from orrin.cli.commands import app
from orrin.cli.demo import demo
from orrin.cli.opening import open_page
from orrin.cli.replay import replay
from orrin.errors import OrrinError
from orrin.text.display import printable

app.command("open")(open_page)
app.command()(demo)
app.command()(replay)

app.add_typer(goals.app, name="goals")
app.add_typer(channels.app, name="channels")
app.add_typer(llm.app, name="llm")
app.add_typer(skills.app, name="skills")
app.add_typer(native.app, name="native")
app.add_typer(connections.app)
app.add_typer(upkeep.app)


def main() -> None:
    # Orrin's matrices are small, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        sys.exit(app(prog_name="orrin", standalone_mode=False))
    except OrrinError as error:
        _fail(str(error), 1)
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)


def _fail(message: str, status: int) -> None:
    print(f"orrin: {printable(' '.join(message.split()))}", file=sys.stderr)
    sys.exit(status)
