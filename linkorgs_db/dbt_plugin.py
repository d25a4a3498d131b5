"""The optional dbt-duckdb plugin, which swaps the stored macros for Python's.

A profile loads it with `plugins: [{module: linkorgs_db.dbt_plugin}]`.
"""

import json
import threading

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin

from linkorgs_db.api.connections import install
from linkorgs_db.engines.duckdb import DuckDB
from linkorgs_db.links.refresh import refresh
from linkorgs_db.links.store import Link, save_link


class Plugin(BasePlugin):
    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        install(conn)
        # A UDF hangs if it queries the connection that calls it, so links are kept through another.
        self._database, self._lock = DuckDB(conn.cursor()), threading.Lock()
        # DuckDB keeps no reference to the callable.
        self._function = self._keep_link
        text = duckdb.sqltype("VARCHAR")
        conn.create_function("linkorgs_python_keep_link", self._function, [text], text, side_effects=True)

    def configure_cursor(self, cursor: duckdb.DuckDBPyConnection) -> None:
        install(cursor)

    def _keep_link(self, definition: str) -> str:
        """Save and refresh the link whose row of linkorgs.links is given as JSON."""
        link = Link.from_row(json.loads(definition))
        with self._lock, self._database.job():
            save_link(self._database, link, replace=True)
            return refresh(self._database, link.name)
