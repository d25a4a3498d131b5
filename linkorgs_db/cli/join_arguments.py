"""The flags of every command that joins names."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from linkorgs_db.options import CHOICES, PAPERS, JoinOptions

_ALGORITHM_HELP = f"combined (default), or one of the papers': {', '.join(PAPERS)}"


def add_join_options(parser: ArgumentParser, algorithm_help: str = _ALGORITHM_HELP) -> None:
    """One flag per field of JoinOptions, which holds the defaults and checks the values."""
    add = parser.add_argument_group("join options").add_argument
    add(
        "--keep",
        choices=CHOICES["keep"],
        help="which of a name's links to keep (default: best)",
    )
    add("--min-confidence", type=float, metavar="P", help="from 0 to 1 (default: the model's own)")
    add(
        "--match-share",
        type=float,
        metavar="P",
        help="share of left names that have a match (default: estimated)",
    )
    add_sources(add)
    add("--algorithm", metavar="NAME", help=algorithm_help)
    add = parser.add_argument_group("options of the papers' algorithms").add_argument
    add("--measure", metavar="NAME", help="the string distance, such as jaccard or cosine")
    add("--q", type=int, metavar="N", help="the length of a q-gram")
    add("--max-distance", type=float, metavar="D", help="cut-off between two names")
    add("--max-network-distance", type=float, metavar="D", help="cut-off between a name and the directory")
    add("--matches-per-name", type=float, metavar="K", help="choose the cut-off by average matches per name")


def add_sources(add: Callable[..., object]) -> None:
    add("--sources", type=_sources, metavar="A,B", help="directory sources to use, or 'none' (default: all)")


def given_join_options(args: Namespace) -> dict[str, Any]:
    values = {field.name: getattr(args, field.name) for field in fields(JoinOptions)}
    return {name: value for name, value in values.items() if value is not None}


def join_options(args: Namespace) -> JoinOptions:
    return JoinOptions(**given_join_options(args))


def add_name_columns(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--on", metavar="COLUMN", help="the name column of both sides (default: the obvious one)"
    )
    for side in ("left", "right"):
        parser.add_argument(f"--{side}-on", metavar="COLUMN", help=f"the {side} name column")


def add_join_columns(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("blocks and websites").add_argument
    add(
        "--left-block", metavar="COLUMN", help="a column, such as country, that must agree with --right-block"
    )
    add("--right-block", metavar="COLUMN", help="letter case is ignored, and a blank agrees with everything")
    add("--left-url", metavar="COLUMN", help="a website column, compared with --right-url as evidence")
    add("--right-url", metavar="COLUMN", help="the right side's website column")


def _sources(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in text.split(",") if name.strip())
    return () if names == ("none",) else names
