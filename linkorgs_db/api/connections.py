"""`connect` and `install`: a connection of the engine's own kind, ready for the SQL functions."""

import os
import sys
from typing import Any, TypeVar, cast

import duckdb

from linkorgs_db.databases import connect_database
from linkorgs_db.engines.database import Resources
from linkorgs_db.engines.duckdb import DuckDB
from linkorgs_db.engines.state import require_state, stored_revision
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.matcher.sql_functions import install_functions

Connection = TypeVar("Connection")


def connect(
    db: str | os.PathLike[str] | None = None,
    *,
    read_only: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> Any:
    """Open a DuckDB file, a postgresql:// URL or, without `db`, a DuckDB in memory.

    DuckDB answers with the bundled model until `linkorgs init` has run. Postgres needs `init` first.
    """
    target = None if db is None else os.fspath(db)
    database = connect_database(
        target, read_only=read_only, create=not read_only, resources=Resources(threads, memory_limit)
    )
    if database.engine == "postgres":
        try:
            install(database.connection)
        except LinkOrgsError:
            database.close()
            raise
    return database.connection


def install(connection: Connection) -> Connection:
    """Ready your DuckDB or psycopg connection, or SparkSession, and return it. Nothing is stored."""
    psycopg = sys.modules.get("psycopg")  # Whoever holds one of its connections has imported it.
    if isinstance(connection, duckdb.DuckDBPyConnection):
        database = DuckDB(connection)
        stored_revision(database)  # Refuses a database from a newer release.
        install_functions(database, Resources())
    elif psycopg and isinstance(connection, psycopg.Connection):
        from linkorgs_db.engines.postgres import Postgres

        server = Postgres(connection)
        with server.transaction():
            schema = require_state(server).function_schema
            if path := server.value(server.render("schema/extended_search_path.sql"), [schema]):
                server.execute("SELECT pg_catalog.set_config('search_path', $1, false)", [path])
    elif type(connection).__module__.startswith("pyspark.") and hasattr(connection, "udf"):
        from linkorgs_db.spark.functions import install_functions as install_on_spark

        install_on_spark(cast(Any, connection))
    else:
        kind = type(connection).__name__
        raise LinkOrgsError(f"expected a DuckDB or psycopg 3 connection, or a SparkSession, not {kind}")
    return connection
