"""Watches a folder of queued jobs, in which a job that fails leaves a NAME.failed file."""

import os
from collections.abc import Iterator
from pathlib import Path

from orrin.plugins import Effort, Event, Moment, Reading, Registrar, Spec, Urge, View

FOLDER = Path(os.environ.get("SPOOL_FOLDER", "~/spool")).expanduser()


class Queue:
    name = "queue"
    every = 60

    def read(self) -> Iterator[Event | Reading]:
        yield Reading("jobs waiting", len(list(FOLDER.glob("*.job"))))
        for file in sorted(FOLDER.glob("*.failed"))[:100]:
            text = f"The job {file.stem} failed"
            yield Event(text, kind="failed", subject=str(file), urge=Urge.EXAMINE)


class FindReason:
    spec = Spec(name="find_reason", effort=Effort.LIGHT, serves=Urge.EXAMINE)

    def applies(self, moment: Moment) -> bool:
        return [percept.kind for percept in moment.percepts] == ["plugin.spool.failed"]

    def run(self, moment: Moment) -> Event:
        (failure,) = moment.percepts
        reason = Path(failure.subject).read_text(errors="replace").strip().rpartition("\n")[2]
        return Event(f"{failure.quote}: {reason}", kind="explained", subject=failure.subject)


class Foreman:
    name = "foreman"

    def observe(self, view: View) -> Iterator[str]:
        ours = [act for act in view.acts if act.focus.origin == "plugin:spool"]
        jobs = {percept.subject for act in ours for percept in act.focus.percepts}
        if len(jobs) >= 3:
            yield f"{len(jobs)} jobs failed within minutes, so they may have one cause"


def register(orrin: Registrar) -> None:
    orrin.sensor(Queue())
    orrin.function(FindReason())
    orrin.peer(Foreman())
