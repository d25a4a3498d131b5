"""The papers' algorithms, and what the directory is worth, at default settings.

    python benchmarks/papers.py FOLDER [--corpus DB] [--generated DB] [--parts accuracy,directory,speed]

FOLDER holds labelled tasks, as for accuracy.py. `--corpus` is a database with more sources loaded, and
`--generated` one with a large directory to time, such as `directory_scale.py 2500000 --keep .` leaves.
"""

import os
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from statistics import mean

import pyarrow as pa

from linkorgs_db import bundled
from linkorgs_db.databases import open_database
from linkorgs_db.evaluation.folders import read_task, task_folders
from linkorgs_db.evaluation.labels import Pair
from linkorgs_db.evaluation.tasks import TableTask, Task
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import Model
from linkorgs_db.options import OPTIONS, JoinOptions

ALGORITHMS = OPTIONS["algorithm"].choices
# True pairs below this bigram Jaccard similarity have next to no letters in common.
HARD_SIMILARITY = 0.2


class WithoutDirectory(Linker):
    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(Model.bundled(), lambda name: bundled.read_table(name).slice(0, 0))


def print_row(cells: Iterable[object]) -> None:
    print(
        "|",
        " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def print_header(title: str, columns: list[str]) -> None:
    print(f"\n{title}\n")
    print_row(columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def accuracy(tasks: dict[str, Task]) -> None:
    print_header("F1 / F2 of each algorithm, with the bundled directory", ["Task", *ALGORITHMS])
    linker, of_tables = Linker(), []
    for name, task in tasks.items():
        counts = [task.count(task.predict(linker, JoinOptions(algorithm=each))) for each in ALGORITHMS]
        scores = [(count.f_score(1), count.f_score(2)) for count in counts]
        print_row([name, *(f"{f1:.3f} / {f2:.3f}" for f1, f2 in scores)])
        if isinstance(task, TableTask):
            of_tables.append(scores)
    means = [map(mean, zip(*column, strict=True)) for column in zip(*of_tables, strict=True)]
    print_row([f"Mean of {len(of_tables)} tables", *(f"{f1:.3f} / {f2:.3f}" for f1, f2 in means)])


def hard_pairs(task: Task, matcher: Matcher) -> set[Pair]:
    pairs = sorted(task.truth)
    distances = matcher.distance(*map(pa.array, zip(*pairs, strict=True)), "jaccard", 2).to_pylist()
    return {pair for pair, distance in zip(pairs, distances, strict=True) if distance > 1 - HARD_SIMILARITY}


def directory(tasks: dict[str, Task], linkers: dict[str, Linker], algorithm: str) -> None:
    print_header(
        f"`{algorithm}` by directory: recall of true pairs under {HARD_SIMILARITY} bigram Jaccard, and F1",
        ["Task", "Such pairs", *(f"{score}, {name}" for score in ("Recall", "F1") for name in linkers)],
    )
    totals, of_tables = [], []
    for name, task in tasks.items():
        hard = hard_pairs(task, linkers["bundled"].matcher)
        links = [task.predict(linker, JoinOptions(algorithm=algorithm)) for linker in linkers.values()]
        found, f1 = (
            [len(hard & pairs.keys()) for pairs in links],
            [task.count(pairs).f_score(1) for pairs in links],
        )
        print_row([name, len(hard), *(count / len(hard) if hard else "" for count in found), *f1])
        totals.append([len(hard), *found])
        if isinstance(task, TableTask):
            of_tables.append(f1)
    hard_count, *found = map(sum, zip(*totals, strict=True))
    recalls = (count / max(hard_count, 1) for count in found)
    print_row(
        ["All pairs; mean F1 of tables", hard_count, *recalls, *map(mean, zip(*of_tables, strict=True))]
    )


def timed_match(folder: Path, algorithm: str, database: str | None) -> str:
    command = [sys.executable, "-m", "linkorgs_db", "match", folder / "left.csv", folder / "right.csv"]
    command += ["--algorithm", algorithm, *(["--db", database] if database else [])]
    environment = {name: value for name, value in os.environ.items() if name != "LINKORGS_DB"}
    started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    finished = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if finished.returncode:
        sys.exit(finished.stderr)
    processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return f"{time.perf_counter() - started:.1f} ({processor:.1f})"


def speed(folder: Path, generated: str | None) -> None:
    databases = {"Bundled directory": None} | ({"Generated directory": generated} if generated else {})
    print_header(f"`linkorgs match` on {folder.name}: seconds (processor seconds)", ["Algorithm", *databases])
    for algorithm in ALGORITHMS:
        print_row([algorithm, *(timed_match(folder, algorithm, database) for database in databases.values())])


def run(args: Namespace, stack: ExitStack) -> None:
    parts = args.parts.split(",")
    tasks = {folder.name: read_task(folder) for folder in task_folders(args.folder, args.tasks)}
    if "directory" in parts:
        linkers = {"none": WithoutDirectory(), "bundled": Linker()}
        if args.corpus:
            linkers["corpus"] = Linker(stack.enter_context(open_database(args.corpus, read_only=True)))
            if linkers["corpus"].matcher.model.version != Model.bundled().version:
                sys.exit("the corpus has another model: run `linkorgs model use bundled` on it first")
        for algorithm in args.algorithm.split(","):
            directory(tasks, linkers, algorithm)
    if "accuracy" in parts:
        accuracy(tasks)
    if "speed" in parts:
        speed(args.folder / args.timed, args.generated)


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", metavar="A,B", help="only these")
    parser.add_argument("--parts", default="directory,accuracy,speed")
    parser.add_argument("--algorithm", default="combined", metavar="A,B", help="for the part `directory`")
    parser.add_argument("--timed", default="fortune1000_sec", metavar="TASK", help="for the part `speed`")
    parser.add_argument("--corpus", metavar="DB")
    parser.add_argument("--generated", metavar="DB")
    with ExitStack() as stack:
        run(parser.parse_args(), stack)


if __name__ == "__main__":
    main()
