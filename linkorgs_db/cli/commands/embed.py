"""`linkorgs embed`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_command, add_resources, linker_for, open_db
from linkorgs_db.progress import report


def add_to(commands: Any) -> None:
    more = "What is current is skipped, so a run that was stopped can be run again."
    parser = add_command(commands, "embed", run, "store the vectors and profiles of a column's names", more)
    parser.add_argument("column", nargs="?", metavar="TABLE.COLUMN", help="default: the directory's aliases")
    parser.add_argument("--recompute", action="store_true", help="also redo what is current")
    add_resources(parser)


def run(args: Namespace) -> None:
    from linkorgs_db.engines.state import require_state
    from linkorgs_db.engines.table_names import split_column
    from linkorgs_db.matcher import embeddings

    with open_db(args) as database:
        require_state(database)
        if args.column is None:
            source = embeddings.directory_column(database)
        else:
            source = embeddings.user_column(database, *split_column(args.column))
        matcher = linker_for(args, database).matcher
        stored = f"{embeddings.store_vectors(database, matcher, source, recompute=args.recompute):,} vectors"
        if database.engine == "postgres":
            stored += (
                f" and {embeddings.store_profiles(database, source, recompute=args.recompute):,} profiles"
            )
    report(f"Stored {stored}. Every name of {args.column or 'the directory'} is now current.")
