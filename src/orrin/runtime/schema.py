"""Every package's migrations. The store runs, in this order, those that a database lacks."""

from orrin import faults
from orrin.effects import ledger, notices, replies
from orrin.memory import library, memories
from orrin.perception import inbox, troubles
from orrin.perception.files import watches
from orrin.perception.logs import shelf
from orrin.selection import decisions, experience
from orrin.store import checkpoints

SCHEMA = (
    *checkpoints.MIGRATIONS,
    *faults.MIGRATIONS,
    *inbox.MIGRATIONS,
    *troubles.MIGRATIONS,
    *watches.MIGRATIONS,
    *shelf.MIGRATIONS,
    *memories.MIGRATIONS,
    *library.MIGRATIONS,
    *decisions.MIGRATIONS,
    *experience.MIGRATIONS,
    *ledger.MIGRATIONS,
    *notices.MIGRATIONS,
    *replies.MIGRATIONS,
)
