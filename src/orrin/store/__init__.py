"""One SQLite database with one writer. Each package brings its own tables and queries."""

from orrin.store.checkpoints import Checkpoints
from orrin.store.database import Store
from orrin.store.migrations import Migration

__all__ = ["Checkpoints", "Migration", "Store"]
