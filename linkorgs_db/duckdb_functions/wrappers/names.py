"""Functions of one name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pyarrow as pa

from linkorgs_db.duckdb_functions.function import Function, table_type

if TYPE_CHECKING:
    from linkorgs_db.embedded.matcher import Matcher

CLUSTER_COLUMNS = {
    "cluster_id": "BIGINT",
    "canonical_name": "VARCHAR",
    "url": "VARCHAR",
    "probability": "DOUBLE",
}


def resolve(matcher: Matcher, names: pa.Array) -> pa.Array:
    found = matcher.resolve(names.drop_null().unique())
    found = found.sort_by([("probability", "descending"), ("cluster_id", "ascending")])
    rows = found.select(list(CLUSTER_COLUMNS))
    clusters: dict[str, list[dict[str, Any]]] = {}
    for name, row in zip(found["name"].to_pylist(), rows.to_pylist(), strict=True):
        clusters.setdefault(name, []).append(row)
    return pa.array([clusters.get(name, []) for name in names.to_pylist()], pa.list_(pa.struct(rows.schema)))


FUNCTIONS = [
    Function("normalize", ["VARCHAR"], "VARCHAR", lambda matcher, names: matcher.normalize(names)),
    Function("embed", ["VARCHAR"], "FLOAT[]", lambda matcher, names: matcher.embed(names)),
    Function("resolve", ["VARCHAR"], table_type(CLUSTER_COLUMNS), resolve),
]
