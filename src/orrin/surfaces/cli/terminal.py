"""The live thought stream in a terminal."""

import logging
import threading
from contextlib import suppress
from datetime import datetime
from time import sleep

import typer

from orrin.agent import Orrin
from orrin.base.errors import StoreError
from orrin.base.text.display import SIGNATURE, printable
from orrin.surfaces.cli.console import colour_choice
from orrin.values.reports import Notice, Thought

_BURST = 1000
_PROGRESS_EVERY = 2.0
_LOOK_AT_LEAST_EVERY = 5.0
_WORTH_SHOWING = 50


class Terminal(logging.Handler):
    """Prints from a thread of its own, so that a blocked pipe holds up nothing else."""

    def __init__(self, agent: Orrin) -> None:
        super().__init__()
        self._agent = agent
        self._last_thought = max((t.decision for t in agent.thoughts(limit=1)), default=0)
        self._unshown = agent.channels.terminal()
        self._told: set[int] = set()

    def start(self) -> None:
        threading.Thread(target=self._follow, name="terminal", daemon=True).start()
        threading.Thread(target=self._show_progress, name="progress", daemon=True).start()

    def say(self, text: str) -> None:
        _print(self._agent.clock.now(), text)

    def emit(self, record: logging.LogRecord) -> None:
        _print(self._agent.clock.now(), record.getMessage(), colour="red", error=True)

    def _follow(self) -> None:
        cycled = threading.Event()
        with self._agent.listening(cycled.set):
            while True:
                with suppress(StoreError):  # the workers report that
                    self._catch_up()
                cycled.wait()
                cycled.clear()

    def _show_progress(self) -> None:
        """A line every few seconds while there is a backlog or a download, and none otherwise."""
        cycled, recall, busy = threading.Event(), "", False
        shown, reader = None, self._agent.progress().reader
        with self._agent.listening(cycled.set), suppress(StoreError):
            while True:
                sleep(_PROGRESS_EVERY)
                cycled.clear()
                now = self._agent.progress()
                if now.recall != recall:
                    self.say(f"Recall goes by {now.recall}")
                    recall = now.recall
                if now.reader != reader:
                    self.say(f"Reader: {now.reader}")
                    reader = now.reader
                backlog = now.unread + now.unembedded * now.has_model
                if backlog >= (1 if busy else _WORTH_SHOWING):
                    if now != shown:
                        self.say(f"Still to read: {now.unread:,}; to embed: {now.unembedded:,}")
                    busy, shown = True, now
                elif busy:
                    self.say("Memory is up to date")
                    busy = False
                if not (busy or now.is_downloading):
                    cycled.wait(_LOOK_AT_LEAST_EVERY)

    def _catch_up(self) -> None:
        thoughts = self._agent.thoughts(after=self._last_thought, limit=_BURST)
        notices = self._unshown.waiting()
        told = {notice.decision for notice in notices} | self._told
        lines: list[Notice | Thought] = [
            *notices,
            *(thought for thought in thoughts if thought.decision not in told),
        ]
        for line in sorted(lines, key=lambda each: each.decision):
            _print_notice(line) if isinstance(line, Notice) else _print_thought(line)
        self._last_thought = max((t.decision for t in thoughts), default=self._last_thought)
        self._told = {decision for decision in told if decision > self._last_thought}
        if notices:
            self._unshown.delivered(notices)


def _print_thought(thought: Thought) -> None:
    _print(thought.time, thought.text, aside=f"{thought.outcome}; why {thought.decision}")


def _print_notice(notice: Notice) -> None:
    aside = f"orrin why {notice.decision}; orrin rate {notice.id} useful|not-useful"
    _print(notice.time, f"NOTICE {notice.id}: {notice.text}", aside=aside, colour="yellow")


def _print(
    time: datetime, text: str, *, aside: str = "", colour: str | None = None, error: bool = False
) -> None:
    margin = typer.style(f"{time:%H:%M:%S}{SIGNATURE}", dim=True)
    lines = [margin + typer.style(line, fg=colour) for line in printable(text).splitlines()]
    ending = typer.style(f"  ({printable(aside)})", dim=True) if aside else ""
    with suppress(OSError):  # a closed terminal is no reason to stop watching
        typer.echo("\n".join(lines) + ending, err=error, color=colour_choice())
