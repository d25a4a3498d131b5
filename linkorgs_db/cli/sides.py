"""Reads LEFT and RIGHT as a command's flags describe them."""

from argparse import Namespace

from linkorgs_db.cli.file_arguments import read_options
from linkorgs_db.engines.database import Database
from linkorgs_db.files.table_file import TableFile
from linkorgs_db.options import ROLES
from linkorgs_db.tables.inputs import open_input
from linkorgs_db.tables.sides import Side, read_side


def names_a_column(args: Namespace) -> bool:
    return bool(_columns(args, "left") or _columns(args, "right"))


def side_of(file: TableFile, args: Namespace, side: str | None) -> Side:
    """`side` is None for a command that reads one table."""
    roles = _columns(args, side)
    return read_side(file, roles.pop("name", None), roles, f"--on or --{side}-on" if side else "--on")


def load_side(args: Namespace, side: str | None, database: Database | None) -> Side:
    location, expected = getattr(args, side or "source"), _columns(args, side).values()
    with open_input(database, location, read_options(args, side), expected) as file:
        return side_of(file, args, side)


def _columns(args: Namespace, side: str | None) -> dict[str, str]:
    prefix = f"{side}_" if side else ""
    columns = {"name": getattr(args, f"{prefix}on") or args.on} | {
        role: getattr(args, prefix + role, None) for role in ROLES
    }
    return {role: column for role, column in columns.items() if column is not None}
