"""Shows rows on standard output."""

import sys

import duckdb
import pyarrow as pa

from linkorgs_db.files.writing import write_table

TERMINAL_ROWS = 100


def print_rows(rows: pa.Table) -> None:
    """A table for a person at a terminal, and CSV for anything else."""
    if sys.stdout.isatty():
        duckdb.from_arrow(rows).show(max_rows=TERMINAL_ROWS)
    else:
        write_table(rows)
