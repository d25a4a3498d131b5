"""`linkorgs uninstall`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_command, open_db
from linkorgs_db.progress import report


def add_to(commands: Any) -> None:
    more = "Refuses while your views, overrides or saved links depend on them. pgvector stays."
    parser = add_command(commands, "uninstall", run, "remove schema linkorgs and the SQL functions", more)
    parser.add_argument("--force", action="store_true", help="remove what depends on them too")


def run(options: Namespace) -> None:
    from linkorgs_db.installation.uninstall import uninstall

    with open_db(options) as database:
        removed = uninstall(database, options.force)
    report("Removed schema linkorgs and its functions." if removed else "linkorgs is not installed there.")
