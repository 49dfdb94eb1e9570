"""`orrin status` and `why`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.base.text.display import count, duration
from orrin.status.operations import StatusOperations
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json, watch_lines
from orrin.values.reports import Status

app = typer.Typer(rich_markup_mode=None)

_MOST_SKIPPED = 10


def skipped_lines(status: Status) -> Iterator[str]:
    yield from (f"{each.path}: {each.reason}" for each in status.skipped[:_MOST_SKIPPED])
    if status.skipped_count > _MOST_SKIPPED:
        yield f"and {status.skipped_count - _MOST_SKIPPED:,} more"


def _status_lines(status: Status) -> Iterator[str]:
    rows = {
        "Daemon": ["running" if status.running else "not running"],
        "Cycles": [f"{status.cycles:,}, of which {status.ignitions:,} deliberate"],
        "Memories": [f"{status.memories:,}"],
        "Recall": [status.recall],
        "Reader": [status.reader],
        "To read": [count(status.unread, "document")] if status.unread else [],
        "To embed": [f"{status.unembedded:,}"] if status.unembedded else [],
        "Skipped": list(skipped_lines(status)),
        "Notices": [f"{status.notices:,}, and {status.held:,} held back"],
        "LLM calls": [f"{status.llm_calls:,}"],
        "Native": [status.native],
        "Closed": [f"{duration(status.closed_seconds)} in all"] if status.closed_seconds else [],
        "Paused": [status.paused] if status.paused else [],
        "Signals": [", ".join(f"{name} {level:.2f}" for name, level in status.signals.items())],
        "Demands": [", ".join(f"{name} {level:.2f}" for name, level in status.demands.items())],
        "Watching": list(watch_lines(status.watches))
        or ["nothing; try `orrin discover`, or `orrin watch PATH`"],
        "Down": status.channels_down,
        "Faults": [f"{f.where}, {count(f.count, 'time')}: {f.error}" for f in status.faults],
    }
    for title, lines in rows.items():
        for index, line in enumerate(lines):
            yield f"{'' if index else title:<11}{line}"


@app.command()
def status(as_json: Json = False) -> None:
    """Show what Orrin is watching, and how it is doing."""
    with connected() as agent:
        found = agent.use(StatusOperations).status()
    output.show(found, _status_lines(found), as_json=as_json)


@app.command()
def why(decision: Annotated[int | None, typer.Argument()] = None, as_json: Json = False) -> None:
    """Say why a decision was made, and show its numbers.

    By default, the one behind the last notice or reply.
    """
    with connected() as agent:
        record = agent.use(StatusOperations).why(decision)
    output.show(record, [str(record)], as_json=as_json)
