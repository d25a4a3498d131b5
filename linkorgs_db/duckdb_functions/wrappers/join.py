"""linkorgs_join. DuckDB has no table UDFs in Python, so whole tables come and go as lists."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints

import pyarrow as pa

from linkorgs_db.duckdb_functions.function import Function, pack_tables, struct_type, table_type, unpack_table
from linkorgs_db.options import JoinOptions

if TYPE_CHECKING:
    from linkorgs_db.embedded.matcher import Matcher


def _sql_type(hint: Any) -> str:
    kind = next(iter(get_args(hint)), hint)
    return {str: "VARCHAR", int: "INTEGER", float: "DOUBLE", tuple: "VARCHAR[]"}[get_origin(kind) or kind]


OPTION_TYPES = {name: _sql_type(hint) for name, hint in get_type_hints(JoinOptions).items()}
OPTIONS = struct_type(OPTION_TYPES)
SIDE = table_type({"name": "VARCHAR", "block": "VARCHAR", "url": "VARCHAR"})
OVERRIDES = table_type(
    {"left_name": "VARCHAR", "right_name": "VARCHAR", "block": "VARCHAR", "accepted": "BOOLEAN"}
)
LINK_COLUMNS = {
    "left_name": "VARCHAR",
    "right_name": "VARCHAR",
    "block": "VARCHAR",
    "probability": "DOUBLE",
    "confidence": "DOUBLE",
    "distance": "DOUBLE",
    "reason": "VARCHAR",
}


def read_side(rows: pa.ListScalar) -> pa.Table:
    """A block or a URL that is NULL throughout is one that was not asked for."""
    side = unpack_table(rows)
    return side.drop_columns([name for name in ("block", "url") if side[name].null_count == len(side)])


def read_options(options: pa.StructScalar) -> JoinOptions:
    given = {name: value for name, value in options.as_py().items() if value is not None}
    if "sources" in given:
        given["sources"] = tuple(given["sources"])
    return JoinOptions(**given)


def read_overrides(rows: pa.ListScalar) -> pa.Table | None:
    return unpack_table(rows) if rows.is_valid else None


def join(matcher: Matcher, *arguments: pa.Array) -> pa.ChunkedArray:
    links = [
        matcher.join(read_side(left), read_side(right), read_options(options), read_overrides(overrides))
        for left, right, options, overrides in zip(*arguments, strict=True)
    ]
    return pack_tables(links, list(LINK_COLUMNS))


FUNCTIONS = [Function("join", [SIDE, SIDE, OPTIONS, OVERRIDES], table_type(LINK_COLUMNS), join)]
