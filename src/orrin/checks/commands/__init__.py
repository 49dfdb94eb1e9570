"""`orrin checks`, `orrin discover` and `orrin job`"""

import os
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.home import Home
from orrin.base.text.display import duration, printable
from orrin.checks.commands import jobs
from orrin.checks.operations import Checks
from orrin.checks.types import CheckOrder, CheckReport, Kind, State
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected, find_daemon
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)
checks = typer.Typer(rich_markup_mode=None)
app.add_typer(checks, name="checks")
app.command()(jobs.job)

Name = Annotated[str, typer.Argument(metavar="CHECK", help="Its id, name or target.")]
Every = Annotated[str, typer.Option(help="Between two tries, such as '30 seconds'.")]


@checks.callback(invoke_without_command=True)
def list_checks(context: typer.Context, as_json: Json = False) -> None:
    """List the checks, and how each stands."""
    if output.has_no_subcommand(context):
        with connected() as agent:
            found = agent.use(Checks).all()
        _show(found, found, as_json=as_json)


@checks.command()
def add(
    target: Annotated[
        list[str],
        typer.Argument(
            help="An address, HOST:PORT, a process, a unit, a path or glob, or a rate such as"
            " 'more than 10 500s a minute'."
        ),
    ],
    name: Annotated[str, typer.Option(help="What to call it.")] = "",
    every: Every = "",
    within: Annotated[
        str, typer.Option(help="How long a reply may take, or how old the newest file may be.")
    ] = "",
    status: Annotated[
        int, typer.Option(help="The status to expect; by default, any under 400.")
    ] = 0,
    text: Annotated[str, typer.Option(help="Words that the reply must hold.")] = "",
    kind: Annotated[Kind | None, typer.Option(help="If the target leaves that open.")] = None,
    any_certificate: Annotated[
        bool, typer.Option("--any-certificate", help="Accept a self-signed one.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add a check and try it. The same target again changes that check."""
    order = CheckOrder(
        target=_target(target, kind),
        kind=kind,
        name=name,
        every=every,
        within=within,
        status=status,
        text=text,
        any_certificate=any_certificate,
    )
    with connected() as agent:
        added = agent.use(Checks).add(order)
    _show(added, [added], as_json=as_json)


@checks.command("try")
def try_now(check: Name = "", as_json: Json = False) -> None:
    """Try one check, or all, now. The exit status is 1 if any is down."""
    with connected() as agent:
        found = agent.use(Checks).try_now(check)
    output.show(found, [line for each in found for line in _lines(each)], as_json=as_json)
    raise typer.Exit(int(any(each.state is State.DOWN for each in found)))


@checks.command()
def pause(check: Name, as_json: Json = False) -> None:
    """Stop trying it, until it is resumed."""
    with connected() as agent:
        found = agent.use(Checks).pause(check)
    output.show(found, _lines(found), as_json=as_json)


@checks.command()
def resume(check: Name, as_json: Json = False) -> None:
    """Try it again from now on."""
    with connected() as agent:
        found = agent.use(Checks).pause(check, paused=False)
    _show(found, [found], as_json=as_json)


@checks.command()
def remove(check: Name) -> None:
    """Remove a check."""
    with connected() as agent:
        agent.use(Checks).remove(check)
    typer.echo(printable(f"Check {check} is removed."))


@checks.command()
def ping(job: str, every: jobs.Every = "", within: jobs.Within = "") -> None:
    """Print a new secret address for a script to call when it has run."""
    with connected() as agent:
        typer.echo(agent.use(Checks).ping_address(job, every=every, within=within))


@app.command()
def discover(
    yes: Annotated[bool, typer.Option("--yes", help="Accept all that is found.")] = False,
    as_json: Json = False,
) -> None:
    """Find your services, their logs and failed units. Nothing is contacted until you accept."""
    with connected() as agent:
        found = agent.use(Checks).discover()
    lines = [f"{each.kind:<5} {each.target}: {each.what}" for each in found]
    output.show(found, lines or ["Nothing was found that is not watched already."], as_json=as_json)
    if found and not yes and (as_json or not sys.stdin.isatty()):
        typer.echo("`orrin discover --yes` accepts them all.", err=True)
        return
    asked = (f"{'Watch' if each.kind == 'log' else 'Check'} {each.target}?" for each in found)
    accepted = [
        e for e, q in zip(found, asked, strict=True) if yes or typer.confirm(q, default=True)
    ]
    if accepted:
        with connected() as agent:
            for each in accepted:
                agent.use(Checks).accept(each)
        typer.echo(
            f"Added {len(accepted)}. `orrin checks` and `orrin watch` list them.", err=as_json
        )
        _say_if_stopped()


def _target(words: list[str], kind: Kind | None) -> str:
    """The daemon may be in another folder."""
    if len(words) > 1 and all(map(os.path.lexists, words)):
        raise InputError("put the glob in quotes, or the shell turns it into today's files")
    typed = " ".join(words)
    if kind is None and os.sep not in typed and os.path.isdir(typed) and _names_no_process(typed):
        raise InputError(
            f"“{typed}” could be a folder or a process; write ./{typed}, or add `--kind process`"
        )
    is_relative = typed.startswith(("./", "../")) or (
        os.sep in typed and os.path.lexists(typed.partition(os.sep)[0])
    )
    return (
        os.path.abspath(os.path.expanduser(typed)) if is_relative or kind is Kind.FRESH else typed
    )


def _names_no_process(word: str) -> bool:
    """Whether it would be taken for a process, although none of that name runs."""
    from orrin.checks.orders import kind_of
    from orrin.senses.host import programs

    return kind_of(word) is Kind.PROCESS and not next(programs.find(word), None)


def _show(value: object, found: list[CheckReport], *, as_json: bool) -> None:
    lines = [line for each in found for line in _lines(each)]
    none = "No checks. Try `orrin discover`, or `orrin checks add https://example.org`."
    output.show(value, lines or [none], as_json=as_json)
    if found:
        _say_if_stopped()


def _say_if_stopped() -> None:
    if not find_daemon(Home.default()):
        typer.echo(
            "Orrin is not running, so nothing is being checked; `orrin run` starts it.", err=True
        )


def _lines(check: CheckReport) -> Iterator[str]:
    what = str(check.kind)
    if not check.target.endswith(check.name):
        what = check.target if check.kind is Kind.HTTP else f"{what} {check.target}"
    pace = f", every {duration(check.every)}" * bool(check.every and check.kind is not Kind.RATE)
    since = f" since {check.since:%Y-%m-%d %H:%M}" * (check.state is not State.UNKNOWN)
    yield f"Check {check.id}, {check.name} ({what}{pace}): {check.state}{since}"
    if check.state is not State.PAUSED:
        took = (
            ""
            if check.seconds is None or check.state is State.DOWN
            else f", in {_length(check.seconds)}"
        )
        yield from (f"  {line}" for line in f"{check.detail}{took}".splitlines())


def _length(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 2 else duration(seconds)
