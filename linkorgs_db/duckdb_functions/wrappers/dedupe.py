"""linkorgs_dedupe."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import pyarrow as pa

from linkorgs_db.duckdb_functions.function import Function, pack_tables, table_type
from linkorgs_db.duckdb_functions.wrappers.join import (
    OPTIONS,
    OVERRIDES,
    SIDE,
    read_options,
    read_overrides,
    read_side,
)

if TYPE_CHECKING:
    from linkorgs_db.embedded.matcher import Matcher

COLUMNS = {"name": "VARCHAR", "block": "VARCHAR", "group_id": "BIGINT", "canonical_name": "VARCHAR"}


def dedupe(matcher: Matcher, *arguments: pa.Array) -> pa.ChunkedArray:
    from linkorgs_db.deduplication.groups import group_names

    tables = []
    for rows, options, overrides in zip(*arguments, strict=True):
        groups = group_names(matcher, read_side(rows), read_options(options), read_overrides(overrides))
        if groups.conflicts:
            warnings.warn(groups.conflicts, stacklevel=1)
        tables.append(groups.names)
    return pack_tables(tables, list(COLUMNS))


FUNCTIONS = [Function("dedupe", [SIDE, OPTIONS, OVERRIDES], table_type(COLUMNS), dedupe)]
