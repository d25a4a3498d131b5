"""Reads LEFT and RIGHT as a command's flags describe them."""

from argparse import Namespace

from linkorgs_db.cli.file_arguments import read_options
from linkorgs_db.engines.database import Database
from linkorgs_db.tables.inputs import open_input
from linkorgs_db.tables.sides import Side, SideColumns, read_side


def side_columns(args: Namespace, side: str) -> SideColumns:
    name = getattr(args, f"{side}_on") or args.on
    return SideColumns(name, getattr(args, f"{side}_block"), getattr(args, f"{side}_url"))


def name_option(side: str) -> str:
    return f"--on or --{side}-on"


def load_side(args: Namespace, side: str, database: Database | None) -> Side:
    columns = side_columns(args, side)
    with open_input(database, getattr(args, side), read_options(args, side), columns.given) as file:
        return read_side(file, columns, name_option(side))
