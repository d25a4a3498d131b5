"""`linkorgs match` at default settings on skewed tables: time, peak memory and exact twins linked.

    python benchmarks/skew.py [--shrink N] [--threads N] [--memory-limit SIZE]

Both sides have the stated number of rows. It fails if a twin is missed or a placeholder is linked.
"""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import TemporaryDirectory

import skewed_names
from processes import (
    CORES,
    LINKORGS,
    measure,
    print_header,
    print_row,
    read_columns,
    thread_variables,
    write_names,
)

CASES = {
    '"<word> Holdings LLC"': (skewed_names.one_suffix, 50_000),
    'Copies of "N/A"': (skewed_names.placeholders, 200_000),
    "A hundred names": (skewed_names.few_names, 1_000_000),
    "Only common words": (skewed_names.common_words, 50_000),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="divide every size by N")
    parser.add_argument("--threads", type=int, default=CORES)
    parser.add_argument("--memory-limit")
    args = parser.parse_args()
    options = [
        "--threads",
        args.threads,
        *(["--memory-limit", args.memory_limit] if args.memory_limit else []),
    ]
    faults = 0
    print_header("Names", "Rows a side", "Seconds", "CPU seconds", "Peak GB", "Twins linked", "Other links")
    with TemporaryDirectory() as scratch:
        left, right, output = (Path(scratch, f"{name}.csv") for name in ("left", "right", "links"))
        for label, (make, rows) in CASES.items():
            tables = make(rows // args.shrink)
            files = write_names(left, tables.left), write_names(right, tables.right)
            run = measure(
                [*LINKORGS, "match", *files, "-o", output, *options], thread_variables(args.threads)
            )
            links = {pair for pair in read_columns(output, "left_name", "right_name") if pair[1]}
            twins = {(name, name) for name in skewed_names.twins(tables)}
            faults += len(twins - links) + sum("N/A" in pair for pair in links)
            figures = (f"{figure:.2f}" for figure in run[:3])
            found = f"{len(twins & links):,} of {len(twins):,}"
            print_row(label, f"{rows // args.shrink:,}", *figures, found, f"{len(links - twins):,}")
    if faults:
        sys.exit(f"{faults:,} twins were missed or placeholders linked")


if __name__ == "__main__":
    main()
