"""`linkorgs review`: a page on which to accept or reject doubtful links."""

from __future__ import annotations

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linkorgs_db.cli.arguments import add_database, add_resources, positive_integer
from linkorgs_db.cli.file_arguments import add_file_options
from linkorgs_db.cli.join_arguments import (
    add_join_columns,
    add_join_options,
    add_name_columns,
    given_join_options,
    join_options,
)
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.progress import report

if TYPE_CHECKING:
    import pyarrow as pa

    from linkorgs_db.engines.database import Database

DEFAULT_PAGE = Path("review.html")


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "review",
        help="write a page on which to accept or reject doubtful links",
        description="Write one HTML page of the doubtful pairs of a saved link, or of two files or tables.",
    )
    parser.add_argument("left", metavar="LINK|LEFT", help="a saved link, or the left file or table")
    parser.add_argument("right", metavar="RIGHT", nargs="?", help="the right file or table")
    parser.add_argument("-o", "--output", metavar="FILE", help=f"default: {DEFAULT_PAGE}")
    parser.add_argument(
        "--between",
        type=float,
        nargs=2,
        default=[0.2, 0.9],
        metavar=("LOW", "HIGH"),
        help="the confidences to list (default: 0.2 0.9)",
    )
    parser.add_argument(
        "--limit", type=positive_integer, default=1000, metavar="N", help="most pairs to list (default: 1000)"
    )
    add_name_columns(parser)
    add_database(parser)
    add_resources(parser)
    add_join_options(parser)
    add_join_columns(parser)
    add_file_options(parser, sides=True)
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    from linkorgs_db.engines import open_database
    from linkorgs_db.files.writing import atomic_output
    from linkorgs_db.review.page import build_page

    low, high = args.between
    if not 0 <= low < high <= 1:
        raise LinkOrgsError("--between takes two confidences from 0 to 1, the lower first")
    output = _output(args)
    resources = {"threads": args.threads, "memory_limit": args.memory_limit}
    with open_database(args.db, read_only=True, **resources) if args.db else nullcontext() as database:
        if args.right is None:
            title, pairs = args.left, _saved_pairs(args, database)
        else:
            title, pairs = f"{Path(args.left).name} and {Path(args.right).name}", _new_pairs(args, database)
    page = build_page(title, pairs, (low, high), args.limit)
    with atomic_output(output) as draft:
        draft.write_bytes(page.html.encode(errors="replace"))
    report(
        f"Wrote {output}, with {page.shown:,} of {page.uncertain:,} uncertain pairs. Open it in a browser."
    )


def _output(args: Namespace) -> Path:
    from linkorgs_db.files.writing import check_destination

    path = Path(args.output or DEFAULT_PAGE)
    if path.suffix.lower() not in (".html", ".htm"):
        raise LinkOrgsError(f"cannot write {path}: end its name in .html")
    check_destination(path, [args.left, args.right, args.db])
    if not args.output and path.is_file() and b'content="linkorgs review"' not in path.read_bytes():
        raise LinkOrgsError(f"{path} exists and is not a review page; name the output with -o")
    return path


def _saved_pairs(args: Namespace, database: Database | None) -> pa.Table:
    from linkorgs_db.cli.sides import side_columns
    from linkorgs_db.links.pairs import pairs_with_rivals
    from linkorgs_db.links.store import read_link

    if database is None:
        raise LinkOrgsError("give LEFT and RIGHT, or a saved link with --db")
    if given_join_options(args) or side_columns(args, "left").given or side_columns(args, "right").given:
        raise LinkOrgsError(
            "a saved link has its own columns and options; change them with `link add --replace`"
        )
    _require_confidence(read_link(database, args.left).options.algorithm)
    return pairs_with_rivals(database, args.left)


def _new_pairs(args: Namespace, database: Database | None) -> pa.Table:
    from linkorgs_db.cli.sides import load_side, side_columns
    from linkorgs_db.review.unsaved import pairs_of_join
    from linkorgs_db.tables.inputs import check_standard_input
    from linkorgs_db.tables.linker import Linker
    from linkorgs_db.tables.sides import check_both_sides

    options = join_options(args)
    _require_confidence(options.algorithm)
    check_both_sides(side_columns(args, "left"), side_columns(args, "right"))
    check_standard_input(args.left, args.right)
    left, right = load_side(args, "left", database), load_side(args, "right", database)
    return pairs_of_join(Linker(database, args.threads, args.memory_limit), left.names, right.names, options)


def _require_confidence(algorithm: str) -> None:
    if algorithm != "combined":
        raise LinkOrgsError(f"review goes by confidence, which needs algorithm combined, not {algorithm}")
