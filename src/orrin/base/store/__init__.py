"""One SQLite database with one writer. Each package brings its own tables and queries."""

from orrin.base.store.checkpoints import Checkpoints
from orrin.base.store.database import Store
from orrin.base.store.migrations import Migration

__all__ = ["Checkpoints", "Migration", "Store"]
