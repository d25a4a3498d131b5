"""Options that several commands share."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linkorgs_db.engines.database import Database, Resources
    from linkorgs_db.matcher.linker import Linker


def add_command(
    commands: Any,
    name: str,
    run: Callable[[Namespace], None],
    help: str,
    more: str = "",
    needs_db: bool = True,
) -> ArgumentParser:
    """`help` is its line in the list of commands. Its own --help goes on with `more`."""
    parser: ArgumentParser = commands.add_parser(
        name, help=help, description=f"{help[0].upper()}{help[1:]}. {more}"
    )
    parser.set_defaults(run=run, threads=None, memory_limit=None)
    add_database(parser, needs_db)
    return parser


def add_database(parser: ArgumentParser, required: bool = False) -> None:
    default = os.environ.get("LINKORGS_DB") or None
    parser.add_argument(
        "--db",
        type=_not_empty,
        default=default,
        required=required and default is None,
        help="a DuckDB file or a postgresql:// URL (default: $LINKORGS_DB)",
    )


def add_resources(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=positive_integer, metavar="N", help="default: every core")
    parser.add_argument(
        "--memory-limit", type=_size, metavar="SIZE", help="such as 4GB; larger work spills to disk"
    )


def resources(args: Namespace) -> Resources:
    from linkorgs_db.engines.database import Resources

    return Resources(args.threads, args.memory_limit)


def open_db(args: Namespace, **options: Any) -> AbstractContextManager[Database]:
    from linkorgs_db.databases import open_database

    return open_database(args.db, **{"resources": resources(args)} | options)


def read_db(args: Namespace, read_only: bool = True) -> AbstractContextManager[Database | None]:
    """For a command that can do without --db."""
    return open_db(args, read_only=read_only) if args.db else nullcontext()


def linker_for(args: Namespace, database: Database | None) -> Linker:
    from linkorgs_db.matcher.linker import Linker

    return Linker(database, resources(args))


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number of 1 or more, not {text!r}")
    return int(text)


def _size(text: str) -> str:
    if not re.fullmatch(r"\d+(\.\d+)? ?[KMGT]i?B", text, re.IGNORECASE):
        raise ArgumentTypeError(f"expected a size such as 500MB or 4GB, not {text!r}")
    return text


def _not_empty(text: str) -> str:
    if not text:
        raise ArgumentTypeError("it is empty; is a shell variable unset?")
    return text
