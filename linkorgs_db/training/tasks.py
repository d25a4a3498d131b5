"""Labelled data for the mix: whole joins with their true links, and loose pairs."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class JoinTask:
    name: str
    left: list[str]
    right: list[str]
    truth: set[tuple[str, str]]

    def swapped(self) -> "JoinTask":
        """Where many left names share a partner, this is a task with several right answers a name."""
        return JoinTask(self.name, self.right, self.left, {(b, a) for a, b in self.truth})


@dataclass(frozen=True)
class PairTask:
    name: str
    pairs: list[tuple[str, str]]
    labels: list[float]


def read_tasks(folder: Path) -> list[JoinTask | PairTask]:
    """Each sub-folder holds left.csv, right.csv and truth.csv, or pairs.csv."""
    tasks: list[JoinTask | PairTask] = []
    for task in sorted(folder.iterdir()):
        if (task / "truth.csv").is_file():
            left, right = ([row[0] for row in _rows(task / f"{side}.csv")] for side in ("left", "right"))
            tasks.append(JoinTask(task.name, left, right, {(a, b) for a, b in _rows(task / "truth.csv")}))
        elif (task / "pairs.csv").is_file():
            rows = _rows(task / "pairs.csv")
            tasks.append(
                PairTask(task.name, [(a, b) for a, b, _ in rows], [float(label) for _, _, label in rows])
            )
    return tasks


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]
