"""What `load` and `unload` share: the change and the clustering that follows it are one transaction."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from linkorgs_db.cli.arguments import add_database, add_resources
from linkorgs_db.progress import report

if TYPE_CHECKING:
    from linkorgs_db.directory.clustering import Clustering
    from linkorgs_db.engines.database import Database


def add_change_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-cluster",
        action="store_true",
        help="leave clustering to a later command; until then, matching uses the old clusters",
    )
    add_database(parser, required=True)
    add_resources(parser)


@contextmanager
def changing_directory(options: Namespace, summary: list[str]) -> Iterator[Database]:
    """`summary` is reported once the change is committed."""
    from linkorgs_db.directory.clustering import cluster, is_stale
    from linkorgs_db.directory.workspace import Resources
    from linkorgs_db.engines import open_database
    from linkorgs_db.schema.state import require_state

    resources = Resources(options.threads, options.memory_limit)
    with open_database(options.db, threads=options.threads, memory_limit=options.memory_limit) as database:
        require_state(database)
        with database.job():
            yield database
            if is_stale(database) and options.no_cluster:
                summary.append(
                    "The clusters are stale: matching will not change until you run `linkorgs cluster`."
                )
            elif is_stale(database):
                summary.append(describe_clusterings(cluster(database, resources)))
    report("\n".join(summary))


def describe_clusterings(clusterings: list[Clustering]) -> str:
    return "Made " + " and ".join(f"{made.clusters:,} {made.method}" for made in clusterings) + " clusters."
