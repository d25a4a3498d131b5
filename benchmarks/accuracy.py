"""Accuracy at default settings on every labelled task in a folder.

    python benchmarks/accuracy.py FOLDER [--algorithm combined,fuzzy] [--db DB] [--tasks A,B] [-o FILE]

A task is a sub-folder with left.csv, right.csv and truth.csv, or with pairs.csv. Where FOLDER has a
peers.csv (peer, task, f1), the best peer of each task is shown beside it.
"""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from statistics import mean
from typing import Any

import pyarrow as pa

from linkorgs_db.cli.arguments import add_database, add_resources, resources
from linkorgs_db.cli.join_arguments import add_join_options, given_join_options
from linkorgs_db.databases import open_database
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.evaluation.algorithms import options_per_algorithm
from linkorgs_db.evaluation.folders import read_task, task_folders
from linkorgs_db.evaluation.tasks import TableTask
from linkorgs_db.files.reading import read_table
from linkorgs_db.files.writing import check_output, write_table
from linkorgs_db.matcher.linker import Linker

WIDTHS = {
    **{"task": -20, "algorithm": -13, "tp": 6, "fp": 7, "fn": 6, "tn": 11},
    **{"precision": 9, "recall": 6, "f1": 6, "f2": 6, "seconds": 7, "peer_f1": 7, "best_peer": -15},
}


def best_peers(path: Path) -> dict[str, dict[str, Any]]:
    rows = sorted(read_table(path).to_pylist(), key=lambda row: float(row["f1"] or 0))
    return {row["task"]: {"peer_f1": float(row["f1"] or 0), "best_peer": row["peer"]} for row in rows}


def measure(args: Namespace, linker: Linker) -> Iterator[dict[str, Any]]:
    peers_file = args.peers or args.folder / "peers.csv"
    peers = best_peers(peers_file) if args.peers or peers_file.exists() else {}
    compared = options_per_algorithm(given_join_options(args))
    table_rows: dict[str, list[dict[str, Any]]] = {}
    for folder in task_folders(args.folder, args.tasks):
        task = read_task(folder)
        for options in compared:
            started = time.perf_counter()
            scores = task.count(task.predict(linker, options)).as_row()
            row = {
                "task": folder.name,
                "algorithm": options.algorithm,
                **scores,
                **peers.get(folder.name, {}),
            }
            yield row | {"seconds": time.perf_counter() - started}
            if isinstance(task, TableTask):
                table_rows.setdefault(options.algorithm, []).append(row)
    for algorithm, rows in table_rows.items():
        columns = [name for name in ("f1", "f2", "peer_f1") if all(row.get(name) is not None for row in rows)]
        means = {name: round(mean(row[name] for row in rows), 4) for name in columns}
        yield {"task": f"mean of {len(rows)} tables", "algorithm": algorithm, **means}


def line(row: dict[str, Any]) -> str:
    cells = []
    for name, width in WIDTHS.items():
        value = row.get(name)
        text = "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
        cells.append(text.ljust(-width) if width < 0 else text.rjust(width))
    return " ".join(cells).rstrip()


def main() -> None:
    parser = ArgumentParser(description="Accuracy on every labelled task in a folder.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", metavar="A,B", help="only these")
    parser.add_argument("--peers", type=Path, metavar="FILE", help="default: FOLDER/peers.csv")
    parser.add_argument("-o", "--output", metavar="FILE", help="also write the table to this file")
    add_database(parser)
    add_resources(parser)
    add_join_options(parser, several_algorithms=True)
    args = parser.parse_args()
    check_output(args.output, [args.peers, args.db])
    print(line({name: name for name in WIDTHS}))
    rows = []
    with open_database(args.db, read_only=True) if args.db else nullcontext() as database:
        for row in measure(args, Linker(database, resources(args))):
            print(line(row), flush=True)
            rows.append(row)
    if args.output:
        write_table(pa.table({name: [row.get(name) for row in rows] for name in WIDTHS}), args.output)


if __name__ == "__main__":
    try:
        main()
    except LinkOrgsError as error:
        sys.exit(str(error))
