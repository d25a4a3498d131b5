"""A private DuckDB in which the directory's jobs do their sums.

The user's database only hands rows over and takes results back, so both engines get the same directory.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from linkorgs_db.engines import Database, open_database

# Beyond this the work spills to disk.
DEFAULT_MEMORY_LIMIT = "2500MB"


@dataclass(frozen=True)
class Resources:
    threads: int | None = None
    memory_limit: str | None = None


@dataclass(frozen=True)
class Workspace:
    duckdb: Database

    def run(self, script: str, **values: Any) -> pa.Table:
        """Run sql/directory/`script`, and return the rows of its last statement."""
        return self.duckdb.fetch(self.duckdb.render(f"directory/{script}", **values))

    def put(self, name: str, rows: pa.Table) -> None:
        self.duckdb.connection.register("arriving", rows)
        self.duckdb.execute(f"CREATE OR REPLACE TABLE {name} AS FROM arriving")
        self.duckdb.connection.unregister("arriving")

    def take(self, name: str, database: Database, query: str) -> None:
        """Copy the result of a query on the user's database."""
        self.put(name, database.fetch(f"{query} LIMIT 0"))
        for batch in database.batches(query):
            self.duckdb.append(name, pa.Table.from_batches([batch]))

    def give(self, name: str, database: Database, table: str) -> int:
        """Append the rows of `name` to linkorgs.`table` in the user's database, and count them."""
        rows = 0
        for batch in self.duckdb.batches(f"FROM {name}"):
            database.append(f"linkorgs.{table}", pa.Table.from_batches([batch]))
            rows += batch.num_rows
        return rows


@contextmanager
def open_workspace(resources: Resources) -> Iterator[Workspace]:
    memory_limit = resources.memory_limit or DEFAULT_MEMORY_LIMIT
    with (
        TemporaryDirectory(prefix="linkorgs-") as spill,
        open_database(None, threads=resources.threads, memory_limit=memory_limit) as duckdb,
    ):
        duckdb.execute("SET temp_directory = $1", [spill])
        duckdb.execute("SET enable_progress_bar = false")
        yield Workspace(duckdb)
