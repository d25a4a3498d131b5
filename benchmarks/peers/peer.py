"""What every peer shares. Each is run as `PEER.py LEFT RIGHT OUTPUT THREADS`.

It writes each left name's best right name. None imports linkorgs_db, so they can have their own environment.
"""

import csv
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

LEFT, RIGHT, OUTPUT = map(Path, sys.argv[1:4])
THREADS = int(sys.argv[4])


def read_names(path: Path) -> list[str]:
    with path.open(newline="", encoding="utf-8") as file:
        return [row["name"] for row in csv.DictReader(file)]


def write_links(links: Iterable[tuple[str, str]]) -> None:
    with OUTPUT.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["left_name", "right_name"])
        writer.writerows(links)


@contextmanager
def work_per_left_name() -> Iterator[None]:
    """Print the wall and CPU seconds of the only part that is scaled up when the left side is a sample."""
    started, used = time.perf_counter(), time.process_time()
    yield
    print(time.perf_counter() - started, time.process_time() - used)
