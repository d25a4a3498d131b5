"""Keeps a matcher in step with one open DuckDB database."""

from __future__ import annotations

import threading
import weakref
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import duckdb

from linkorgs_db.engines.duckdb import DuckDB
from linkorgs_db.engines.matchers import matcher_for
from linkorgs_db.errors import DatabaseError, LinkOrgsError

if TYPE_CHECKING:
    from linkorgs_db.embedded.matcher import Matcher


class Session:
    """A UDF belongs to the whole database, and hangs if it queries the connection that calls it.

    So each connection that installs the functions lends a cursor, which lasts as long as it does.
    """

    def __init__(self, catalog: str, threads: int | None, memory_limit: str | None) -> None:
        self._catalog = catalog
        self._threads = threads
        self._memory_limit = memory_limit
        self._lock = threading.RLock()
        self._readers: list[DuckDB] = []
        self._matcher: Matcher | None = None
        self._versions: list[tuple[Any, ...]] = []
        self._checked_transactions: deque[int] = deque(maxlen=64)

    def borrow_cursor(self, connection: duckdb.DuckDBPyConnection) -> None:
        reader = DuckDB(connection.cursor(), self._catalog)
        with self._lock:
            self._readers.append(reader)
        # Otherwise our cursor would keep the file locked after its owner has let the connection go.
        weakref.finalize(connection, self._release, reader).atexit = False

    def matcher(self, transaction: int) -> Matcher:
        """The matcher for the committed model and directory, which are checked once per transaction."""
        with self._lock:
            if self._matcher is None or transaction not in self._checked_transactions:
                reader = self._reader()
                versions = _versions(reader)
                if self._matcher is None or versions != self._versions:
                    # A cursor of its own, since the matcher reads the directory later, from any thread.
                    source = DuckDB(reader.connection.cursor(), self._catalog)
                    self._matcher = matcher_for(
                        source, threads=self._threads, memory_limit=self._memory_limit
                    )
                    self._versions = versions
                self._checked_transactions.append(transaction)
            return self._matcher

    def table_or(self, name: str, stand_in: str) -> str:
        """The full name of one of our tables, or `stand_in` in a database that lacks it."""
        with self._lock:
            reader = self._reader()
            return f"{reader.own_schema}.{name}" if reader.has_table(name) else stand_in

    def _reader(self) -> DuckDB:
        for reader in list(self._readers):
            with suppress(duckdb.ConnectionException):
                reader.connection.cursor().close()
                return reader
            self._release(reader)
        raise LinkOrgsError("the connection that installed the functions is gone; call install() on this one")

    def _release(self, reader: DuckDB) -> None:
        with self._lock:
            if self._readers[:1] == [reader]:
                self._matcher = None
            with suppress(ValueError):
                self._readers.remove(reader)
            reader.close()


def _versions(reader: DuckDB) -> list[tuple[Any, ...]]:
    try:
        return reader.execute(f"SELECT model_version, directory_version FROM {reader.own_schema}.state")
    except DatabaseError:  # Not initialised. Asking the catalog first would cost every query ten times more.
        return []
