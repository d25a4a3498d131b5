"""Time `linkorgs load` and each `linkorgs cluster` on generated rows, with peak memory.

    python benchmarks/directory_scale.py 1000000 10000000 [--keep FOLDER]

Each size gets a new DuckDB file that holds the bundled sources too. 2,500,000 rows have two million aliases.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LINKORGS = [sys.executable, "-m", "linkorgs_db"]
GENERATOR = [sys.executable, str(Path(__file__).with_name("generated_aliases.py"))]


def measure(command: list[str]) -> str:
    started = time.perf_counter()
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    cpu, gigabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9
    return f"{time.perf_counter() - started:.0f} | {cpu:.0f} | {gigabytes:.1f}"


def run(rows: int, folder: Path) -> None:
    file, database = folder / f"generated_{rows}.parquet", folder / f"generated_{rows}.duckdb"
    subprocess.run([*GENERATOR, str(rows), file], check=True)
    subprocess.run([*LINKORGS, "init", "--db", database], check=True)
    steps = {
        "load": ["load", "aliases", str(file), "--no-cluster"],
        "cluster, markov": ["cluster", "--method", "markov"],
        "cluster, bipartite": ["cluster", "--method", "bipartite"],
    }
    for step, arguments in steps.items():
        print(
            f"| {rows:,} | {step} | {measure([*LINKORGS, *arguments, '--db', str(database)])} |", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", type=int, nargs="+")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the databases here")
    arguments = parser.parse_args()
    print("| Rows | Step | Seconds | CPU seconds | Peak GB |\n|--:|---|--:|--:|--:|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for rows in arguments.rows:
            run(rows, arguments.keep or Path(scratch))
