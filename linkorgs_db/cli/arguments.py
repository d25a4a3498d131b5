"""Options that several commands share."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError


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
