"""How a feature plugs into the runtime."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from orrin.base.store import Migration
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import Worker
from orrin.core.loop.inner import Explainer
from orrin.core.loop.maintain import Expiring
from orrin.values.functions import Function
from orrin.values.intents import Intent
from orrin.values.peers import Peer
from orrin.values.reports import Notice
from orrin.values.workspace import Commitment

if TYPE_CHECKING:
    from orrin.core.context import Core

Builders = Mapping[str, Callable[[], Worker]]
"""By worker name. A builder is called at the start, and again after each fault."""


class Feature:
    """It lasts as long as the home is open. Override only what the feature has to offer."""

    migrations: ClassVar[Sequence[Migration]] = ()

    def __init__(self, core: "Core") -> None:
        """It gets the features that it builds on from `core.feature`."""
        self._core = core

    def open(self) -> None:
        """It is called once every feature is built, and its functions are registered."""

    def close(self) -> None:
        """It is called after the workers have stopped."""

    def workers(self) -> Builders:
        return {}

    def functions(self) -> Iterable[Function]:
        return ()

    def intents(self) -> Iterable[Intent]:
        """The messages that it replies to. It is asked for each message, so they may change."""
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

    def has_copy_of(self, words: str) -> bool:
        """Whether a copy of the store that it keeps holds them."""
        return False

    def replace_copies(self) -> None:
        """Something was forgotten, so any copy of the store that it keeps must go."""

    def hear_rating(self, notice: Notice, *, useful: bool) -> None:
        """It is called in the transaction that stores the rating."""

    def withdraw_rating(self, notice: Notice) -> None:
        """It is called in the transaction that clears the rating."""

    def finish_reply(self, message: int) -> None:
        """If it answers this message beside the loop, have its worker catch up."""

    def rescan(self) -> None:
        """Have whatever it watches checked for changes."""
