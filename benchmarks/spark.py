"""Spark beside DuckDB on labelled tasks: F1, rows that differ, time, and the CPU time of all of Spark.

    python benchmarks/spark.py TASK... [--shards N] [--executors N] [--min-confidence P] [--spark-only]

A task is a folder with left.csv, right.csv and truth.csv. Executors are separate processes on this machine.
"""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import psutil
import pyarrow as pa
import pyspark
from pyspark.sql import SparkSession

import linkorgs_db
from linkorgs_db.evaluation.folders import read_task
from linkorgs_db.evaluation.labels import pairs_of
from linkorgs_db.files.reading import read_table
from linkorgs_db.spark.frames import SHARD_SETTING

SIDES = ("left.csv", "right.csv")
COMPARED = ["left_name", "right_name", "confidence"]


def start_spark(args: Namespace) -> SparkSession:
    os.environ.update(
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.executor.memory": "2g",
        "spark.sql.shuffle.partitions": 4 * args.executors,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    master = f"local-cluster[{args.executors},1,2048]"
    return SparkSession.builder.master(master).config(map=settings).getOrCreate()


# Spark ends idle Python workers without waiting for them, so their time is read while they live.
_CPU_SECONDS: dict[int, float] = {}


def cpu_seconds() -> float:
    """Of this process and all that it has started."""
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            _CPU_SECONDS[process.pid] = sum(process.cpu_times()[:2])
    return sum(_CPU_SECONDS.copy().values())


def watch_cpu() -> None:
    while True:
        cpu_seconds()
        time.sleep(2)


@contextmanager
def timed(label: str) -> Iterator[None]:
    started, used = time.perf_counter(), cpu_seconds()
    yield
    print(f"{label}: {time.perf_counter() - started:.1f} s, {cpu_seconds() - used:.1f} CPU s", flush=True)


def compare(spark: SparkSession, folder: Path, args: Namespace) -> None:
    options = {"on": "name", "how": "inner", "min_confidence": args.min_confidence}
    results: dict[str, pa.Table] = {}
    tables = [read_table(folder / side) for side in SIDES]
    if args.shards:
        spark.conf.set(SHARD_SETTING, 1 + max(map(len, tables)) // args.shards)
    with timed(f"{folder.name} on Spark"):
        frames = [
            spark.read.csv(str(folder / side), header=True, escape='"', multiLine=True) for side in SIDES
        ]
        results["Spark"] = linkorgs_db.match(*frames, **options).select(COMPARED).toArrow()
    if not args.spark_only:
        with timed(f"{folder.name} on DuckDB"):
            results["DuckDB"] = linkorgs_db.match(*tables, **options).select(COMPARED)
        spark_rows, duckdb_rows = (
            {tuple(row.values()) for row in rows.to_pylist()} for rows in results.values()
        )
        print(f"  rows that only one has: {len(spark_rows ^ duckdb_rows):,}")
    task = read_task(folder)
    for engine, links in results.items():
        scores = task.count(set(pairs_of(links["left_name"], links["right_name"]))).as_row()
        print(f"  {engine}: {len(links):,} links, F1 {scores['f1']}, recall {scores['recall']}", flush=True)


def main() -> None:
    parser = ArgumentParser(description="Spark beside DuckDB on labelled tasks.")
    parser.add_argument("tasks", type=Path, nargs="+", metavar="TASK")
    parser.add_argument("--shards", type=int, help="cut the larger side into about this many")
    parser.add_argument("--executors", type=int, default=2)
    parser.add_argument("--min-confidence", type=float)
    parser.add_argument("--spark-only", action="store_true")
    args = parser.parse_args()
    Thread(target=watch_cpu, daemon=True).start()
    with timed("Starting Spark"):
        spark = start_spark(args)
    with spark:
        for folder in args.tasks:
            compare(spark, folder, args)


if __name__ == "__main__":
    main()
