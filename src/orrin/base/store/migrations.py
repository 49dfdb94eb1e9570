"""Ordered, named schema changes. A released migration is never edited; a new one follows it."""

from collections.abc import Sequence
from dataclasses import dataclass

import apsw

from orrin.base.errors import StoreError

APPLICATION_ID = int.from_bytes(b"Orrn")


@dataclass(frozen=True, slots=True)
class Migration:
    name: str
    sql: str


def pending(connection: apsw.Connection, known: Sequence[Migration]) -> list[Migration]:
    """The migrations still to run. This only reads, so that a refused file stays as it is."""
    if not connection.execute("SELECT count(*) FROM sqlite_schema").get:
        return list(known)
    if connection.pragma("application_id") != APPLICATION_ID:
        raise StoreError(f"{connection.filename} is not an Orrin database")
    applied = {name for (name,) in connection.execute("SELECT name FROM migrations")}
    if connection.pragma("user_version") > len(known) or applied - {m.name for m in known}:
        raise StoreError(f"{connection.filename} was written by a newer Orrin; upgrade to open it")
    return [migration for migration in known if migration.name not in applied]


def apply(connection: apsw.Connection, migrations: Sequence[Migration]) -> None:
    """Run all of them, or none."""
    if not migrations:
        return
    with connection:
        connection.pragma("application_id", APPLICATION_ID)
        connection.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        for migration in migrations:
            connection.execute(migration.sql).fetchall()
            connection.execute("INSERT INTO migrations VALUES (?)", (migration.name,))
        connection.pragma("user_version", connection.execute("SELECT count(*) FROM migrations").get)
