"""`linkorgs embed`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_database, add_resources
from linkorgs_db.progress import report


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "embed",
        help="store the vectors and profiles of a column's names",
        description="Store each name's vector, and on Postgres its profile and keys. "
        "What is current is skipped, so a run that was stopped can be run again.",
    )
    parser.add_argument("column", nargs="?", metavar="TABLE.COLUMN", help="default: the directory's aliases")
    parser.add_argument("--recompute", action="store_true", help="also redo what is current")
    add_database(parser, required=True)
    add_resources(parser)
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    from linkorgs_db import embeddings
    from linkorgs_db.engines import matcher_for, open_database
    from linkorgs_db.engines.table_names import split_column
    from linkorgs_db.schema.state import require_state

    with open_database(args.db, threads=args.threads, memory_limit=args.memory_limit) as database:
        require_state(database)
        if args.column is None:
            source = embeddings.directory_column(database)
        else:
            source = embeddings.user_column(database, *split_column(args.column))
        matcher = matcher_for(database, threads=args.threads, memory_limit=args.memory_limit)
        stored = f"{embeddings.store_vectors(database, matcher, source, recompute=args.recompute):,} vectors"
        if database.engine == "postgres":
            stored += (
                f" and {embeddings.store_profiles(database, source, recompute=args.recompute):,} profiles"
            )
    report(f"Stored {stored}. Every name of {args.column or 'the directory'} is now current.")
