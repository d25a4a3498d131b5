"""`linkorgs override`"""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from linkorgs_db.cli.arguments import add_command, open_db
from linkorgs_db.cli.file_arguments import add_file_options, read_options
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.progress import report

if TYPE_CHECKING:
    import pyarrow as pa

_WHEN = "Joins use this now, and saved links from their next refresh."


def add_to(commands: Any) -> None:
    parser = commands.add_parser("override", help="accept or reject a pair of names, whatever the model says")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    accept = add_command(actions, "accept", run_decide, "always link A and B")
    accept.set_defaults(accepted=True)
    reject = add_command(actions, "reject", run_decide, "never link A and B")
    reject.set_defaults(accepted=False)
    remove = add_command(actions, "remove", run_remove, "leave A and B to the model again")
    from_file = add_command(actions, "import", run_import, "record the decisions in a file")
    from_file.add_argument(
        "file", metavar="FILE", help="left_name, right_name, decision, and optionally block and author"
    )
    add_file_options(from_file)

    for action in (accept, reject, remove):
        action.add_argument("a", metavar="A", help="a name, spelled as in your table")
        action.add_argument("b", metavar="B", help="the other name; their order does not matter")
        action.add_argument("--block", metavar="VALUE", help="for this block only, such as a country")
    for action in (accept, reject, from_file):
        action.add_argument("--author", metavar="NAME", help="default: your user name, or role on Postgres")
        action.add_argument(
            "--share-with", metavar="ROLE", help="Postgres: a role, or 'public', for which it holds too"
        )


def run_decide(args: Namespace) -> None:
    from linkorgs_db.links.overrides import one_decision

    _record(args, one_decision(args.a, args.b, args.block, args.accepted))


def run_import(args: Namespace) -> None:
    from linkorgs_db.links.overrides import read_decisions

    _record(args, read_decisions(args.file, read_options(args)))


def run_remove(args: Namespace) -> None:
    from linkorgs_db.links.overrides import one_decision, remove

    with open_db(args) as database:
        if not remove(database, one_decision(args.a, args.b, args.block, accepted=False)):
            scope = f"in block {args.block!r}" if args.block else "without a --block"
            raise LinkOrgsError(f"you have no decision on {args.a!r} and {args.b!r} {scope}")
    report(f"Removed the decision. {_WHEN}")


def _record(args: Namespace, decisions: pa.Table) -> None:
    from linkorgs_db.links.overrides import record

    with open_db(args) as database:
        record(database, decisions, args.author, args.share_with)
    accepted = sum(decisions["accepted"].to_pylist())
    report(f"Recorded {accepted:,} accepted and {len(decisions) - accepted:,} rejected. {_WHEN}")
