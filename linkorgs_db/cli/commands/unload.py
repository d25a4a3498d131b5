"""`linkorgs unload`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_command
from linkorgs_db.cli.directory_jobs import add_change_options, changing_directory


def add_to(commands: Any) -> None:
    parser = add_command(commands, "unload", run, "drop a source, even a bundled one")
    parser.add_argument("names", metavar="NAME", nargs="+", help="as `linkorgs status` shows it")
    add_change_options(parser)


def run(options: Namespace) -> None:
    from linkorgs_db.directory.sources import unload

    names = dict.fromkeys(options.names)
    with changing_directory(options, [f"Unloaded source {name!r}." for name in names]) as database:
        for name in names:
            unload(database, name)
