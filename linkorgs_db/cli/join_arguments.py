"""The flags of every command that joins names. They come from the table of options."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from typing import Any

from linkorgs_db.options import COLUMN_OPTIONS, DEFAULTS, OPTIONS, JoinOptions


def _names(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in text.split(",") if name.strip())
    return () if names == ("none",) else names


_TYPES: dict[str, tuple[Callable[[str], Any], str]] = {
    "text": (str, "NAME"),
    "float8": (float, "X"),
    "integer": (int, "N"),
    "text[]": (_names, "A,B"),
}


def add_join_options(
    parser: ArgumentParser, names: Iterable[str] = OPTIONS, several_algorithms: bool = False
) -> None:
    """JoinOptions holds the defaults and checks the values."""
    add = parser.add_argument_group("join options").add_argument
    for name in names:
        option, default = OPTIONS[name], DEFAULTS[name]
        parse, metavar = (str, "COLUMN") if name in COLUMN_OPTIONS else _TYPES[option.sql_type]
        words = option.help + (f": {', '.join(option.choices)}" if option.choices else "")
        words += "; or several to compare, with commas" if several_algorithms and name == "algorithm" else ""
        words += f" (default: {default})" if default else ""
        add(f"--{name.replace('_', '-')}", type=parse, metavar=metavar, help=words)


def given_join_options(args: Namespace) -> dict[str, Any]:
    return {name: value for name in OPTIONS if (value := getattr(args, name, None)) is not None}


def join_options(args: Namespace) -> JoinOptions:
    return JoinOptions(**given_join_options(args))


def add_name_columns(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--on", metavar="COLUMN", help="the name column of both sides (default: the obvious one)"
    )
    for side in ("left", "right"):
        parser.add_argument(f"--{side}-on", metavar="COLUMN", help=f"the {side} name column")
