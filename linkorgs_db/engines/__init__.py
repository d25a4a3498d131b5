"""The two database adapters. Each is imported when first used, since its driver is slow to import."""

from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any

from linkorgs_db.engines.database import Database
from linkorgs_db.engines.matchers import matcher_for
from linkorgs_db.engines.targets import engine_of
from linkorgs_db.interrupts import stop_on_interrupt
from linkorgs_db.schema.revisions import stored_revision

__all__ = ["Database", "connect_database", "matcher_for", "open_database"]


def open_database(target: str | None, **options: Any) -> AbstractContextManager[Database]:
    """`connect_database`, closed at the end of the block."""
    return closing(connect_database(target, **options))


def connect_database(
    target: str | None,
    *,
    read_only: bool = False,
    create: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> Database:
    """Open a DuckDB file, a Postgres URL or, for None, a DuckDB in memory."""
    database: Database
    with ExitStack() as on_failure:
        if target and engine_of(target) == "postgres":
            from linkorgs_db.engines.postgres import Postgres, connect_postgres

            database = on_failure.enter_context(closing(Postgres(connect_postgres(target, read_only))))
        else:
            from linkorgs_db.duckdb_functions.registration import create_macros, install_functions
            from linkorgs_db.engines.duckdb import IN_MEMORY, DuckDB, connect_duckdb

            database = on_failure.enter_context(closing(DuckDB(connect_duckdb(target, read_only, create))))
            database.limit(threads, memory_limit)
            # For every command, since a view that it reads may call them.
            install_functions(database, threads, memory_limit)
            if target in IN_MEMORY:
                create_macros(database, temporary=False)
        stored_revision(database)  # Refuses a database from a newer release.
        on_failure.pop_all()
    stop_on_interrupt(database)
    return database
