"""`linkorgs cluster`: from the loaded rows to clusters, their names and their keys."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from linkorgs_db.directory import METHODS
from linkorgs_db.directory.bridging import bridge
from linkorgs_db.directory.keys import KEY_TABLES, find_keys, publish_keys
from linkorgs_db.directory.versions import mark_changed
from linkorgs_db.engines.database import Database, Resources
from linkorgs_db.engines.workspace import Workspace, open_workspace
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import Model
from linkorgs_db.model.store import active_model
from linkorgs_db.papers.bipartite import bipartite_clusters
from linkorgs_db.papers.markov import markov_clusters
from linkorgs_db.papers.sparse_rows import Indices
from linkorgs_db.progress import progress

ALGORITHMS: dict[str, Callable[..., Indices]] = {"markov": markov_clusters, "bipartite": bipartite_clusters}
CLUSTER_TABLES = ("clusters", "cluster_urls", "cluster_names")


@dataclass(frozen=True)
class Clustering:
    method: str
    clusters: int


def cluster(
    database: Database,
    resources: Resources,
    methods: Sequence[str] = METHODS,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    model: Model | None = None,
) -> list[Clustering]:
    """Replace the clusterings in one transaction. A method's `options` are kept for later runs.

    Keys come from the database's active model, unless `model` is given.
    """
    with database.job(), open_workspace(resources) as workspace:
        matcher = Matcher(model or active_model(database), resources=resources)
        counts = build_graph(workspace, database, matcher)
        made = []
        with progress("Clustering", len(methods), "methods") as advance:
            for method in methods:
                made.append(_replace(workspace, database, counts, method, (options or {}).get(method, {})))
                advance(1)
        # A stale clustering may still refer to the aliases and URLs of an unloaded source.
        if not is_stale(database):
            database.execute(database.render("directory/load/drop_unused.sql"))
        mark_changed(database, CLUSTER_TABLES + KEY_TABLES)
    return made


def is_stale(database: Database) -> bool:
    """Whether the sources have changed since some clustering was made."""
    return bool(database.value("SELECT bool_or(stale) FROM linkorgs.clusterings"))


def build_graph(workspace: Workspace, database: Database, matcher: Matcher) -> sparse.csr_array | None:
    """The counts of names by bridged entities, or None for an empty directory."""
    for table in ("aliases", "urls", "alias_urls", "url_links"):
        workspace.take(table, database, f"SELECT * FROM linkorgs.{table}")
    find_keys(workspace, matcher)
    workspace.run("directory/cluster/uses.sql")
    bridge(workspace)
    nodes, entities, counts = (
        column.to_numpy() for column in workspace.run("directory/cluster/graph.sql").columns
    )
    return sparse.csr_array((counts, (nodes, entities))) if len(counts) else None


def _replace(
    workspace: Workspace,
    database: Database,
    counts: sparse.csr_array | None,
    method: str,
    options: Mapping[str, Any],
) -> Clustering:
    stored, next_cluster_id = database.execute(
        "SELECT options, next_cluster_id FROM linkorgs.clusterings WHERE method = $1", [method]
    )[0]
    options = {**json.loads(stored), **options}
    labels = np.empty(0, np.int64) if counts is None else ALGORITHMS[method](counts, **options)
    workspace.put("labels", pa.table({"position": np.arange(len(labels)), "label": labels}))
    workspace.take("previous", database, f"SELECT * FROM linkorgs.cluster_urls WHERE method = '{method}'")
    clusters, next_cluster_id = (
        workspace.run("directory/cluster/identify.sql", next_cluster_id=next_cluster_id)
        .to_pylist()[0]
        .values()
    )

    workspace.run("directory/cluster/describe.sql", method=method)
    for table in CLUSTER_TABLES:
        database.execute(f"DELETE FROM linkorgs.{table} WHERE method = $1", [method])
        workspace.give(f"new_{table}", database, table)
    if method == "markov":
        publish_keys(workspace, database)
    database.execute(
        "UPDATE linkorgs.clusterings SET options = $1, next_cluster_id = $2, stale = false WHERE method = $3",
        [json.dumps(options), next_cluster_id, method],
    )
    return Clustering(method, clusters)
