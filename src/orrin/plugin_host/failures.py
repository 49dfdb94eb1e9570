"""Which plug-ins broke, and why."""

from orrin.base.clock import Clock
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.values.percepts import Post, trouble

MIGRATIONS = (
    Migration(
        "plugins.breakages",
        """CREATE TABLE plugin_breakages (
            name TEXT PRIMARY KEY, package TEXT NOT NULL, reason TEXT NOT NULL,
            is_lasting INTEGER NOT NULL
        )""",
    ),
)


class Failures:
    """`package` includes the version, so an upgrade gets a fresh start."""

    def __init__(self, store: Store, clock: Clock, post: Post) -> None:
        self._store = store
        self._clock = clock
        self._post = post

    def lasting(self, name: str, package: str) -> str | None:
        select = "SELECT reason FROM plugin_breakages WHERE name = ? AND package = ? AND is_lasting"
        reason: str | None = self._store.value(select, name, package)
        return reason

    def record(self, name: str, package: str, reason: str, *, is_lasting: bool) -> None:
        """The user is told, unless this version was known to be broken."""
        with self._store.transaction():
            known = self._store.value("SELECT package FROM plugin_breakages WHERE name = ?", name)
            self._store.write(
                "INSERT OR REPLACE INTO plugin_breakages VALUES (?, ?, ?, ?)",
                *(name, package, reason, is_lasting),
            )
            if known != package:
                self._tell(name, reason)

    def clear(self, name: str) -> None:
        self._store.write("DELETE FROM plugin_breakages WHERE name = ?", name)

    def clear_all(self) -> None:
        self._store.write("DELETE FROM plugin_breakages")

    def forget(self, forgotten: Forgotten) -> None:
        self._store.rewrite("plugin_breakages", "reason", forgotten.scrub)

    def _tell(self, name: str, reason: str) -> None:
        remedy = "`orrin plugins --reload` tries it again."
        text = f"The plug-in {name} is disabled: {reason}. {remedy}"
        self._post(trouble("plugin", name, text, self._clock.time()))
