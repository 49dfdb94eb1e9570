"""The digest: the notices held back since the last one, and what other features add."""

from collections.abc import Callable
from dataclasses import dataclass

from orrin.base.store import Migration, Store
from orrin.base.text.display import count, shorten
from orrin.core.effects.notices import Notices

MIGRATIONS = (
    Migration(
        "effects.digests",
        "CREATE TABLE digested (last_notice INTEGER NOT NULL); INSERT INTO digested VALUES (0)",
    ),
)

MOST_LISTED = 20

Section = Callable[[bool], list[str]]
"""Lines that another feature adds. It is told whether the digest comes at a time that was set."""


@dataclass(frozen=True, slots=True)
class Digest:
    text: str
    last_notice: int


class Digests:
    def __init__(self, store: Store, notices: Notices) -> None:
        self._store = store
        self._notices = notices
        self.sections: list[Section] = []

    def compose(self, *, is_scheduled: bool = False) -> Digest | None:
        held = self._notices.all(held=True, after=self._store.value("SELECT * FROM digested"))
        lines = [line for section in self.sections for line in section(is_scheduled)]
        if not held:
            return Digest("\n".join(lines), 0) if lines else None
        lines.append(f"{count(len(held), 'notice')} held back:")
        lines += (f"{n.id}. {n.time:%a %H:%M} {shorten(n.text)}" for n in held[-MOST_LISTED:])
        if len(held) > MOST_LISTED:
            lines.append("`orrin notices --held` lists the earlier ones.")
        return Digest("\n".join(lines), held[-1].id)

    def mark_delivered(self, last_notice: int) -> None:
        self._store.write("UPDATE digested SET last_notice = max(last_notice, ?)", last_notice)
