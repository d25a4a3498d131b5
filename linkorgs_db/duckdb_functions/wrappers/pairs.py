"""Functions of two names."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from linkorgs_db.duckdb_functions.function import Function

if TYPE_CHECKING:
    from linkorgs_db.embedded.matcher import Matcher


def distance(matcher: Matcher, a: pa.Array, b: pa.Array, measure: pa.Array, q: pa.Array) -> pa.Array:
    """SQL lets the measure differ from row to row, while the matcher takes one at a time."""
    distances = np.full(len(a), np.nan)
    choices = pa.table({"measure": measure, "q": q, "row": np.arange(len(a))}).drop_null()
    groups = choices.group_by(["measure", "q"], use_threads=False).aggregate([("row", "list")])
    for chosen, size, rows in zip(groups["measure"], groups["q"], groups["row_list"], strict=True):
        found = matcher.distance(a.take(rows.values), b.take(rows.values), chosen.as_py(), size.as_py())
        distances[rows.values.to_numpy()] = found.to_numpy(zero_copy_only=False)
    return pa.array(distances, mask=np.isnan(distances))


FUNCTIONS = [
    Function(
        "expect",
        ["VARCHAR", "UBIGINT", "INTEGER"],
        "BOOLEAN",
        lambda matcher, *columns: matcher.pair_cache.expect(*columns),
    ),
    Function(
        "match",
        ["VARCHAR", "VARCHAR", "UBIGINT", "UBIGINT", "BOOLEAN"],
        "DOUBLE",
        lambda matcher, *columns: matcher.pair_cache.probabilities(*columns[:4]),
    ),
    Function("explain", ["VARCHAR", "VARCHAR"], "VARCHAR", lambda matcher, a, b: matcher.explain(a, b)),
    Function("distance", ["VARCHAR", "VARCHAR", "VARCHAR", "INTEGER"], "DOUBLE", distance),
]
