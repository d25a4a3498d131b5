"""`linkorgs dedupe`: group the rows of one file or table by organization."""

import time
from argparse import Namespace
from contextlib import nullcontext
from typing import Any

from linkorgs_db.cli.arguments import add_database, add_resources
from linkorgs_db.cli.file_arguments import add_file_options, add_output, read_options
from linkorgs_db.cli.join_arguments import add_sources
from linkorgs_db.options import JoinOptions
from linkorgs_db.progress import report

ORDER = 11


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "dedupe",
        help="group the rows of one file or table by organization",
        description="Write every row with a group_id and a canonical_name.",
    )
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a file, - for standard input, or a table in --db")
    add("--on", metavar="COLUMN", help="the name column (default: the obvious one)")
    add("--block", metavar="COLUMN", help="a column, such as country, on which a group must agree")
    add("--url", metavar="COLUMN", help="a website column, as evidence")
    add("--min-confidence", type=float, metavar="P", help="from 0 to 1; higher makes smaller groups")
    add_sources(add)
    add_output(parser)
    add_database(parser)
    add_resources(parser)
    add_file_options(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    started = time.perf_counter()
    import pyarrow.compute as pc

    from linkorgs_db.deduplication.rows import group_rows, with_groups
    from linkorgs_db.engines import open_database
    from linkorgs_db.files.writing import check_output, write_table
    from linkorgs_db.tables.inputs import open_input
    from linkorgs_db.tables.linker import Linker
    from linkorgs_db.tables.sides import SideColumns, read_side

    options = JoinOptions(min_confidence=args.min_confidence, sources=args.sources)
    check_output(args.output, [args.source, args.db])
    columns = SideColumns(args.on, args.block, args.url)
    resources = {"threads": args.threads, "memory_limit": args.memory_limit}
    with open_database(args.db, read_only=True, **resources) if args.db else nullcontext() as database:
        with open_input(database, args.source, read_options(args), columns.given) as file:
            side = read_side(file, columns, "--on")
        groups = group_rows(Linker(database, **resources), side, options)
    write_table(with_groups(side.rows, groups), args.output)
    ids = groups.names["group_id"]
    nameless = f"; rows without a name, and so without a group: {ids.null_count:,}" if ids.null_count else ""
    report(
        f"Put {len(ids):,} row(s) in {pc.count_distinct(ids).as_py():,} group(s) by {side.name_column!r} "
        f"in {time.perf_counter() - started:.1f} s{nameless}."
    )
    if groups.conflicts:
        report(f"Warning: {groups.conflicts}")
