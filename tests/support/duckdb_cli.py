"""A DuckDB file as a client without Python has it: each query runs in DuckDB's own command line."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from linkorgs_db.engines.duckdb import only_reads
from linkorgs_db.errors import DatabaseError
from linkorgs_db.templates import quote_literal


def run_script(script, *arguments):
    command = [
        Path(sys.executable).with_name("duckdb"),
        "-no-init",
        "-bail",
        "-list",
        "-noheader",
        *arguments,
    ]
    script = f"SET autoinstall_known_extensions = false; {script};"
    done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=300)
    if done.returncode or done.stderr:
        raise DatabaseError(done.stderr)
    return done.stdout.splitlines()


class CommandLine:
    """The part of `Database` that tests of SQL use. A query opens the file read-only."""

    engine = "duckdb-cli"

    def __init__(self, path):
        self._path = path

    def execute(self, statement, parameters=()):
        if only_reads(statement):
            return duckdb.from_arrow(self.fetch(statement, parameters)).fetchall()
        with duckdb.connect(self._path) as connection:
            connection.execute(statement, list(parameters))
        return []

    def fetch(self, query, parameters=()):
        with tempfile.TemporaryDirectory() as folder:
            run_script(
                f"COPY ({_filled(query, parameters)}) TO '{folder}/rows.parquet'", "-readonly", self._path
            )
            return pq.read_table(f"{folder}/rows.parquet")

    def value(self, query, parameters=()):
        return self.execute(query, parameters)[0][0]

    def append(self, table, rows):
        with duckdb.connect(self._path) as connection:
            connection.from_arrow(rows).insert_into(table)


def _filled(statement, parameters):
    def literal(found):
        value = parameters[int(found[1]) - 1]
        return repr(value) if isinstance(value, int | float) else quote_literal(value)

    return re.sub(r"\$(\d+)", literal, statement)
