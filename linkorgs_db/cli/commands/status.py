"""`linkorgs status`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_command, open_db


def add_to(commands: Any) -> None:
    add_command(commands, "status", run, "show what a database holds, and what is stale")


def run(options: Namespace) -> None:
    from linkorgs_db.installation import status

    with open_db(options, read_only=True) as database:
        facts = status.facts(database)
    width = max(len(label) for label, _ in facts)
    for label, text in facts:
        print(f"{label:<{width}}  {text}")
