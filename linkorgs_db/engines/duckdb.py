"""The DuckDB adapter."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb
import pyarrow as pa

from linkorgs_db import templates
from linkorgs_db.engines.database import BATCH_ROWS, Database, Resources
from linkorgs_db.engines.table_names import NamePart
from linkorgs_db.errors import DatabaseError, LinkOrgsError
from linkorgs_db.templates import quote_identifier

IN_MEMORY = (None, "", ":memory:")

# A file admits one writing process, so jobs can only meet as threads of that process.
_JOB_LOCK = threading.RLock()

_OWN_SCHEMA = re.compile(r"""(--.*|'[^']*'|"[^"]*")|(?<![\w.])linkorgs\.(?!linkorgs\.|main\.)""")
_ADVICE = {
    "Out of Memory Error": "out of memory or of temporary disk space; raise --memory-limit",
    # The signs after the first are Windows' wording.
    **dict.fromkeys(
        ("Could not set lock", "being used by another process", "File is already open in"),
        "the DuckDB file is in use by another process; close that or wait for it to finish",
    ),
    "read-only mode": "the database is open for reading only",
    **dict.fromkeys(("No space left on device", "not enough space on the disk"), "the disk is full"),
}


def connect_duckdb(path: str | None, read_only: bool, create: bool) -> duckdb.DuckDBPyConnection:
    if path is None or path in IN_MEMORY:
        return duckdb.connect()
    file = Path(path).expanduser()
    if not create and not file.exists():
        raise LinkOrgsError(f"there is no database at {path}; create one with `linkorgs init --db {path}`")
    with _plain_errors():
        connection = _open_file(file, read_only or (file.exists() and not os.access(file, os.W_OK)))
        is_alone = connection.execute("FROM duckdb_connection_count()").fetchall() == [(1,)]
        if is_alone and _catalog(connection).lower() == "linkorgs":
            # Otherwise a user's `linkorgs.matches` is ambiguous, and DuckDB refuses it.
            connection.execute("ALTER DATABASE linkorgs SET ALIAS TO linkorgs_db; USE linkorgs_db")
    return connection


def _open_file(file: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    try:
        connection = duckdb.connect(file, read_only=read_only)
    except duckdb.ConnectionException:  # This process has it open in the other mode, and must share that.
        connection = duckdb.connect(file, read_only=not read_only)
    # DuckDB opens a CSV or Parquet file as a database in memory, where whatever we wrote would vanish.
    stored = "SELECT path IS NOT NULL FROM duckdb_databases() WHERE database_name = current_database()"
    if not connection.execute(stored).fetchall()[0][0]:
        raise LinkOrgsError(f"{file} is not a DuckDB database")
    return connection


class DuckDB(Database):
    engine = "duckdb"

    def __init__(self, connection: duckdb.DuckDBPyConnection, catalog: str | None = None) -> None:
        self.connection = connection
        self.catalog = catalog or _catalog(connection)
        self.own_schema = f"{quote_identifier(self.catalog)}.linkorgs"
        self._in_transaction = False

    def limit(self, resources: Resources) -> None:
        for setting, value in asdict(resources).items():
            if value:
                self.execute(f"SET {setting} = $1", [value])

    def render(self, path: str, **values: Any) -> str:
        return templates.render(path, "duckdb", **values)

    def execute(self, statement: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        with _plain_errors():
            result = self.connection.execute(self._qualified(statement), list(parameters))
            return list(result.fetchall()) if result else []

    def fetch(self, query: str, parameters: Sequence[Any] = ()) -> pa.Table:
        with _plain_errors():
            relation = self.connection.sql(self._qualified(query), params=list(parameters) or None)
            return pa.table({}) if relation is None else relation.to_arrow_table()

    def batches(self, query: str, parameters: Sequence[Any] = ()) -> Iterator[pa.RecordBatch]:
        # A streamed result dies at the connection's next statement. A temporary table lasts, and can spill.
        snapshot = f"temp.main.linkorgs_{uuid4().hex}"
        self.execute(f"CREATE TEMPORARY TABLE {snapshot} AS {query}", parameters)
        try:
            for start in range(0, self.value(f"SELECT count(*) FROM {snapshot}"), BATCH_ROWS):
                page = self.fetch(f"FROM {snapshot} LIMIT {BATCH_ROWS} OFFSET {start}")
                yield from page.combine_chunks().to_batches()
        finally:
            with suppress(DatabaseError):  # A failed transaction or a closed connection drops it anyway.
                self.execute(f"DROP TABLE {snapshot}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._in_transaction:
            yield
            return
        self.execute("BEGIN")
        self._in_transaction = True
        try:
            yield
            self.execute("COMMIT")
        except BaseException:
            with suppress(DatabaseError):  # A failed commit has rolled back already.
                self.execute("ROLLBACK")
            raise
        finally:
            self._in_transaction = False

    @contextmanager
    def job(self) -> Iterator[None]:
        with _JOB_LOCK, self.transaction():
            yield

    def interrupt(self) -> None:
        self.connection.interrupt()

    def close(self) -> None:
        self.connection.close()

    def _qualified(self, statement: str) -> str:
        """Where the catalog has our schema's name, and is another's to rename, both must be written."""
        if self.catalog.lower() != "linkorgs":
            return statement
        return _OWN_SCHEMA.sub(lambda found: found[1] or "linkorgs.linkorgs.", statement)

    def _insert(self, table: str, rows: pa.Table) -> None:
        with _plain_errors():
            self.connection.register("linkorgs_incoming", rows)
            self.connection.execute(self._qualified(f"INSERT INTO {table} BY NAME FROM linkorgs_incoming"))
            self.connection.unregister("linkorgs_incoming")

    def _find_table(self, parts: list[NamePart]) -> Sequence[str] | None:
        names = [None, None, *(part.text for part in parts)][-3:]
        found = self.execute(self.render("schema/find_duckdb_table.sql"), names)
        if not found:
            return None
        catalog, schema, table = found[0]
        # Without its catalog, a stored name survives renaming the file.
        return (schema, table) if catalog == self.catalog else (catalog, schema, table)


def only_reads(script: str) -> bool:
    with _plain_errors():
        return all(part.type == duckdb.StatementType.SELECT for part in duckdb.extract_statements(script))


def _catalog(connection: duckdb.DuckDBPyConnection) -> str:
    return str(connection.execute("SELECT current_database()").fetchall()[0][0])


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise DatabaseError(_describe(str(error))) from error


def _describe(message: str) -> str:
    if raised_in_function := re.search(r"(?:LinkOrgs|Database)Error: (.*)", message):
        return raised_in_function[1]
    detail = " ".join(message.split("\n\n")[0].split()).removeprefix("Invalid Input Error: ")
    return next(
        (advice for sign, advice in _ADVICE.items() if sign in message.partition("\nLINE ")[0]), detail
    )
