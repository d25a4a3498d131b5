"""The two database adapters. Each is imported when first used, since its driver is slow to import."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from linkorgs_db.engines.database import Database
from linkorgs_db.engines.matchers import matcher_for
from linkorgs_db.engines.targets import engine_of
from linkorgs_db.interrupts import stop_on_interrupt
from linkorgs_db.schema.revisions import stored_revision

__all__ = ["Database", "matcher_for", "open_database"]


@contextmanager
def open_database(
    target: str | None,
    *,
    read_only: bool = False,
    create: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> Iterator[Database]:
    """Open a DuckDB file, a Postgres URL or, for None, a DuckDB in memory."""
    database: Database
    if target and engine_of(target) == "postgres":
        from linkorgs_db.engines.postgres import Postgres, connect_postgres

        database = Postgres(connect_postgres(target, read_only=read_only))
    else:
        from linkorgs_db.engines.duckdb import DuckDB, connect_duckdb

        database = DuckDB(
            connect_duckdb(
                target, read_only=read_only, create=create, threads=threads, memory_limit=memory_limit
            )
        )
    with closing(database):
        stop_on_interrupt(database)
        stored_revision(database)  # Refuses a database from a newer release.
        yield database
