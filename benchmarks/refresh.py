"""How long a saved link takes to refresh, as a share of a full run. Each figure is a whole process.

    python benchmarks/refresh.py FOLDER [--db DB] [--threads N]

FOLDER holds left.csv and right.csv, with a column `name`. The link starts with 100/101 of the left rows, and
the rest are then added. Without --db it runs on a temporary DuckDB file; DB must be an empty database.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from linkorgs_db.databases import open_database
from linkorgs_db.files.reading import read_table

LINKS = "SELECT left_name, right_name, confidence FROM linkorgs.link_benchmark ORDER BY left_name"


def timed(*arguments: str) -> tuple[float, float]:
    """Wall seconds, and the client's CPU seconds."""
    before, started = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "-m", "linkorgs_db", *arguments], check=True)
    after = os.times()
    return time.perf_counter() - started, sum(after[2:4]) - sum(before[2:4])


def add_rows(db: str, table: str, rows: pa.Table) -> None:
    with open_database(db) as database:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} (name text)")
        database.append(table, rows.select(["name"]))


def links(db: str) -> pa.Table:
    with open_database(db, read_only=True) as database:
        return database.fetch(LINKS)


def measure(folder: Path, db: str, resources: list[str]) -> None:
    left, right = (read_table(folder / f"{side}.csv") for side in ("left", "right"))
    first = len(left) * 100 // 101
    timed("init", "--db", db)
    add_rows(db, "left_names", left[:first])
    add_rows(db, "right_names", right)
    link, refresh = ["benchmark", "--db", db, *resources], ["link", "refresh"]
    times = {"link add": timed("link", "add", *link, "left_names.name", "right_names.name")}
    times["nothing changed"] = timed(*refresh, *link)
    add_rows(db, "left_names", left[first:])
    times["1% added"] = timed(*refresh, *link)
    refreshed = links(db)
    times["full run"] = full = timed(*refresh, *link, "--full")
    for label, (wall, cpu) in times.items():
        print(f"{label:<16} {wall:7.2f} s ({wall / full[0]:6.1%})   CPU {cpu:7.2f} s ({cpu / full[1]:6.1%})")
    print(f"{len(refreshed):,} links; the refresh equals the full run: {refreshed == links(db)}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--db")
    parser.add_argument("--threads")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        resources = ["--threads", args.threads] if args.threads else []
        measure(args.folder, args.db or f"{scratch}/benchmark.duckdb", resources)


if __name__ == "__main__":
    main()
