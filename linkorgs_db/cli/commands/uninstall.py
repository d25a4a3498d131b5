"""`linkorgs uninstall`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_database
from linkorgs_db.progress import report

ORDER = 90


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "uninstall",
        help="remove schema linkorgs and the SQL functions",
        description="Refuses while your views, overrides or saved links depend on them. pgvector stays.",
    )
    add_database(parser, required=True)
    parser.add_argument("--force", action="store_true", help="remove what depends on them too")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from linkorgs_db.engines import open_database
    from linkorgs_db.schema.uninstall import uninstall

    with open_database(options.db) as database:
        removed = uninstall(database, options.force)
    report("Removed schema linkorgs and its functions." if removed else "linkorgs is not installed there.")
