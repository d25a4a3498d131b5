"""Opens a database. Each adapter is imported when first used, since its driver is slow to import."""

from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from typing import Any

from linkorgs_db.engines.database import Database, Resources
from linkorgs_db.engines.state import stored_revision
from linkorgs_db.engines.targets import engine_of
from linkorgs_db.interrupts import stop_on_interrupt


def open_database(target: str | None, **options: Any) -> AbstractContextManager[Database]:
    """`connect_database`, closed at the end of the block."""
    return closing(connect_database(target, **options))


def open_if_given(target: object) -> AbstractContextManager[Database | None]:
    """For work that can do without a database. Read-only."""
    return nullcontext() if target is None else open_database(str(target), read_only=True)


def connect_database(
    target: str | None,
    *,
    read_only: bool = False,
    create: bool = False,
    resources: Resources | None = None,
) -> Database:
    """Open a DuckDB file, a Postgres URL or, for None, a DuckDB in memory."""
    database: Database
    with ExitStack() as on_failure:
        if target and engine_of(target) == "postgres":
            from linkorgs_db.engines.postgres import Postgres, connect_postgres

            database = on_failure.enter_context(closing(Postgres(connect_postgres(target, read_only))))
        else:
            from linkorgs_db.engines.duckdb import IN_MEMORY, DuckDB, connect_duckdb
            from linkorgs_db.matcher.sql_functions import install_functions

            database = on_failure.enter_context(closing(DuckDB(connect_duckdb(target, read_only, create))))
            resources = resources or Resources()
            database.limit(resources)
            # For every command, since a view that it reads may call them.
            install_functions(database, resources, for_cursors_too=target in IN_MEMORY)
        stored_revision(database)  # Refuses a database from a newer release.
        on_failure.pop_all()
    stop_on_interrupt(database)
    return database
