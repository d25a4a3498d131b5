"""`linkorgs cluster`"""

from argparse import ArgumentTypeError, Namespace
from contextlib import suppress
from typing import Any

from linkorgs_db.cli.arguments import add_command, add_resources, resources
from linkorgs_db.cli.directory_jobs import describe_clusterings, open_directory
from linkorgs_db.directory import METHODS
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.progress import report

MAX_INFLATION = 20


def add_to(commands: Any) -> None:
    more = "Options are kept for later runs."
    parser = add_command(commands, "cluster", run, "cluster the directory's aliases", more)
    parser.add_argument("--method", choices=METHODS, help="default: both")
    parser.add_argument(
        "--expansion",
        type=int,
        choices=range(2, 11),
        metavar="K",
        help="markov: steps of the walk (at first 2)",
    )
    parser.add_argument(
        "--inflation", type=_inflation, metavar="P", help="markov: higher makes smaller clusters (at first 2)"
    )
    add_resources(parser)


def _inflation(text: str) -> float:
    with suppress(ValueError):
        if 1 < float(text) <= MAX_INFLATION:
            return float(text)
    raise ArgumentTypeError(f"expected a number above 1 and up to {MAX_INFLATION}, not {text!r}")


def run(options: Namespace) -> None:
    from linkorgs_db.directory.clustering import cluster

    markov = {name: value for name in ("expansion", "inflation") if (value := getattr(options, name))}
    if markov and options.method == "bipartite":
        raise LinkOrgsError("--expansion and --inflation are options of --method markov")
    methods = [options.method] if options.method else METHODS
    with open_directory(options) as database:
        made = cluster(database, resources(options), methods, {"markov": markov})
    report(describe_clusterings(made))
