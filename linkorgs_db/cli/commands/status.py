"""`linkorgs status`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_database

ORDER = 31


def add_to(commands: Any) -> None:
    parser = commands.add_parser("status", help="show what a database holds, and what is stale")
    add_database(parser, required=True)
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from linkorgs_db import status
    from linkorgs_db.discovery import modules_in
    from linkorgs_db.engines import open_database

    with open_database(options.db, read_only=True) as database:
        facts = [fact for section in modules_in(status) for fact in section.facts(database)]
    width = max(len(label) for label, _ in facts)
    for label, text in facts:
        print(f"{label:<{width}}  {text}")
