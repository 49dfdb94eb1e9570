"""`orrin llm`"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.providers import Provider
from orrin.base.text.display import count
from orrin.llm.commands import fine_tuning
from orrin.llm.operations import Llm
from orrin.llm.types import LlmReport, Sent, Spending
from orrin.notices.commands import Rating
from orrin.surfaces.cli import console, output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)
app.add_typer(fine_tuning.app, name="shape")

Remove = Annotated[bool, typer.Option("--remove", help="Take it away instead.")]

_TOKENS = re.compile(r"(?i)(\d{1,15}|\d{1,3}(?:[,_ ]\d{3}){1,4})([km]?)")


@app.callback(invoke_without_command=True)
def llm(context: typer.Context, as_json: Json = False) -> None:
    """Choose an LLM, and see what was sent to it. None is used until you choose one."""
    if context.invoked_subcommand is None:
        with connected() as agent:
            _show(agent.use(Llm).report(), as_json)


@app.command()
def use(
    provider: Annotated[Provider, typer.Argument(case_sensitive=False)],
    model: Annotated[str, typer.Option(help="By default, a small one of the provider's.")] = "",
    base_url: Annotated[str, typer.Option(help="Such as http://localhost:11434/v1.")] = "",
    as_json: Json = False,
) -> None:
    """Choose a provider.

    From then on it may be sent your questions and requests, the memories recalled for them, the
    material of briefs, and the log lines of incidents. `orrin llm local-only` keeps a path out.
    """
    with connected() as agent:
        _show(agent.use(Llm).use(provider, model, base_url), as_json)


@app.command()
def off(as_json: Json = False) -> None:
    """Use no LLM."""
    with connected() as agent:
        _show(agent.use(Llm).turn_off(), as_json)


@app.command()
def key(remove: Remove = False, as_json: Json = False) -> None:
    """Keep the chosen provider's key in the OS keychain. It is asked for, or read from a pipe."""
    secret = "" if remove else console.secret("Key")
    with connected() as agent:
        _show(agent.use(Llm).remove_key() if remove else agent.use(Llm).set_key(secret), as_json)


@app.command("test")
def try_connection(as_json: Json = False) -> None:
    """Make one small call, with nothing of yours in it."""
    with connected() as agent:
        verdict = agent.use(Llm).test()
    output.show(verdict, [verdict], as_json=as_json)


@app.command()
def budget(tokens: str, as_json: Json = False) -> None:
    """Cap the tokens a day, as in 50000 or 50k. `off` lifts the cap."""
    cap = None
    if match := _TOKENS.fullmatch(tokens.strip()):
        cap = int(re.sub(r"\D", "", match[1])) * {"": 1, "k": 10**3, "m": 10**6}[match[2].lower()]
    elif tokens.strip().lower() not in ("off", "none"):
        raise InputError("give a whole number of tokens, such as 50000 or 50k, or `off`")
    with connected() as agent:
        _show(agent.use(Llm).set_budget(cap), as_json)


@app.command("local-only")
def local_only(
    path: Annotated[Path, typer.Argument(readable=False)],
    remove: Remove = False,
    as_json: Json = False,
) -> None:
    """Never send an LLM anything from this folder or file."""
    full = os.path.abspath(os.path.expanduser(path))
    with connected() as agent:
        change = agent.use(Llm).unmark_local_only if remove else agent.use(Llm).mark_local_only
        _show(change(full), as_json)


@app.command()
def sent(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=1000, help="How many.")] = 5,
    as_json: Json = False,
) -> None:
    """Show the latest calls, word for word."""
    with connected() as agent:
        calls = agent.use(Llm).sent(limit)
    lines = [line for call in reversed(calls) for line in _sent_lines(call)]
    output.show(calls, lines or ["Nothing has been sent in the last 30 days."], as_json=as_json)


@app.command()
def cost(as_json: Json = False) -> None:
    """Show tokens by day and caller. A ~ marks an estimate."""
    with connected() as agent:
        spending = agent.use(Llm).spending()
    output.show(spending, _cost_lines(spending), as_json=as_json)


@app.command()
def rate(
    rating: Annotated[Rating, typer.Argument(case_sensitive=False)],
    decision: Annotated[int | None, typer.Option(help="By default, the last.")] = None,
    as_json: Json = False,
) -> None:
    """Rate the last reply that the LLM wrote, or that was given in its place."""
    with connected() as agent:
        rated = agent.use(Llm).rate(decision, useful=rating is Rating.USEFUL)
    output.show(rated, [f"Decision {rated} is rated {rating.replace('-', ' ')}."], as_json=as_json)


def _show(report: LlmReport, as_json: bool) -> None:
    output.show(report, _report_lines(report), as_json=as_json)


def _report_lines(report: LlmReport) -> Iterator[str]:
    cap = "no cap" if report.budget is None else f"a cap of {report.budget:,}"
    rows = [
        ("Provider", report.provider or "none; `orrin llm use PROVIDER` chooses one"),
        ("Model", report.model),
        ("Address", report.address),
        ("Key", report.key and f"from {report.key}"),
        ("Problem", report.problem),
        ("Last call", report.last_failure),
        *(("Paused", f"{p.caller}, until {p.until:%H:%M:%S} ({p.reason})") for p in report.pauses),
        ("Today", f"{count(report.spent_today, 'token')}, with {cap}"),
        *(("Local-only", path) for path in report.local_only),
    ]
    return (f"{title:<12}{text}" for title, text in rows if text)


def _sent_lines(call: Sent) -> Iterator[str]:
    about = [
        f"Call {call.id}",
        f"{call.time:%Y-%m-%d %H:%M:%S}",
        f"{call.caller}, to {call.model} at {call.address}",
        "~" * call.usage.estimated + count(call.usage.total, "token"),
        f"decision {call.decision}" if call.decision else "",
    ]
    yield ", ".join(filter(None, about))
    parts = {"Instructions": call.instructions, "Text": call.text, "Reply": call.reply}
    for title, text in (parts | {"Problem": call.problem}).items():
        if text:
            yield f"  {title}:"
            yield from (f"    {line}" for line in text.splitlines())


def _cost_lines(spending: list[Spending]) -> Iterator[str]:
    if not spending:
        yield "No tokens have been spent in the last 30 days."
        return
    columns = ("Calls", "Input", "Cached", "Output", "Reasoning", "Total")
    yield f"{'Day':<12}{'Caller':<10}" + "".join(f"{name:>11}" for name in columns)
    for each in spending:
        usage = each.usage
        parts = (each.calls, usage.input, usage.cached, usage.output, usage.reasoning)
        cells = [*(f"{n:,}" for n in parts), f"{'~' * usage.estimated}{usage.total:,}"]
        yield f"{each.day:<12}{each.caller:<10}" + "".join(f"{cell:>11}" for cell in cells)
