"""The difference between two looks at a folder, and how it is put into words."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from orrin.base.text.display import count
from orrin.senses.files.survey import Signature
from orrin.values import origins
from orrin.values.percepts import Percept

MOST_NAMED = 8
"""More changes at once than this are perceived as one."""


class Verb(StrEnum):
    FOUND = "found"
    """It was there when the watch began."""
    CREATED = "created"
    CHANGED = "changed"
    MOVED = "moved"
    DELETED = "deleted"
    DROPPED = "dropped"
    """It may still be there, but is no longer watched."""


@dataclass(frozen=True, slots=True)
class Change:
    verb: Verb
    path: str
    signature: Signature
    moved_from: str = ""


def compare(before: Mapping[str, Signature], after: Mapping[str, Signature]) -> Iterator[Change]:
    """An atomic save is a change, since only the end state is compared."""
    gone = {path: before[path] for path in sorted(before.keys() - after.keys())}
    gone_by_signature = {signature: path for path, signature in gone.items()}
    for path in sorted(path for path, signature in after.items() if before.get(path) != signature):
        signature = after[path]
        if path in before:
            # Device numbers may differ after a reboot with nothing changed.
            if before[path]._replace(device=signature.device) != signature:
                yield Change(Verb.CHANGED, path, signature)
        elif source := gone_by_signature.pop(signature, None):
            del gone[source]
            yield Change(Verb.MOVED, path, signature, moved_from=source)
        else:
            yield Change(Verb.CREATED, path, signature)
    for path, signature in gone.items():
        yield Change(Verb.DELETED, path, signature)


def percepts_of(changes: Sequence[Change], root: str, time: float) -> list[Percept]:
    def percept(kind: str, path: str, text: str) -> Percept:
        return Percept(
            kind=kind,
            text=text,
            origin=origins.of_file(path),
            theme=f"{kind}:{path}",
            time=time,
            intensity=0.3,
            entities=(path,),
        )

    def name(path: str) -> str:
        return os.path.relpath(path, os.path.dirname(root))

    def describe(change: Change) -> str:
        if change.moved_from:
            return f"{name(change.moved_from)} was moved to {name(change.path)}"
        return f"{name(change.path)} was {change.verb}"

    if len(changes) > MOST_NAMED:
        summary = f"{count(len(changes), 'file')} changed in {name(root)}"
        return [percept("file.many", root, summary)]
    return [percept(f"file.{change.verb}", change.path, describe(change)) for change in changes]
