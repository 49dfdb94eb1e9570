"""Each module here plugs one subsystem into the runtime, by way of a `Part`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from orrin.loop.inner import Explainer
from orrin.loop.maintain import Expiring
from orrin.store import Migration
from orrin.text.forgotten import Forgotten
from orrin.values.functions import Function
from orrin.values.peers import Peer
from orrin.values.workspace import Commitment
from orrin.worker import Worker

Builders = Mapping[str, Callable[[], Worker]]
"""By worker name. A builder is called at the start, and again after each fault."""


class Part:
    """It lasts as long as the home is open. Override only what the subsystem has to offer."""

    migrations: ClassVar[Sequence[Migration]] = ()

    def workers(self) -> Builders:
        return {}

    def functions(self) -> Iterable[Function]:
        return ()

    def peers(self) -> Iterable[Peer]:
        return ()

    def explainers(self) -> Iterable[Explainer]:
        return ()

    def commitments(self) -> Iterable[Commitment]:
        return ()

    def expiring(self) -> Iterable[Expiring]:
        return ()

    def forget(self, forgotten: Forgotten) -> None:
        """Blank a forgotten text in its tables, and drop whatever it has cached of them.

        It is called in the transaction that deletes the memory. For most columns,
        `store.rewrite(table, column, forgotten.unquote)` is all it takes.
        """

    def look_around(self) -> None:
        """Have whatever it watches checked for changes."""
