"""Gives each row of a table its name's group."""

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.files.headers import unique_headers
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.options import JoinOptions
from linkorgs_db.tables.sides import Side, block_keys

GROUP_COLUMNS = ("group_id", "canonical_name")


def group_rows(linker: Linker, side: Side, options: JoinOptions) -> tuple[pa.Table, str | None]:
    """The side's rows with their groups, and a line about decisions that contradict each other.

    An input column with the name of one of those gets a number.
    """
    groups, conflicts = linker.matcher.group(side.names, options, linker.overrides())
    keys = _keys(side.names["name"], block_keys(linker.matcher, side.names))
    added = groups.select(GROUP_COLUMNS).take(pc.index_in(keys, _keys(groups["name"], groups["block"])))
    headers = [*unique_headers(side.rows.column_names, reserved=GROUP_COLUMNS), *GROUP_COLUMNS]
    return pa.table([*side.rows.columns, *added.columns], names=headers), conflicts


def _keys(names: pa.ChunkedArray, blocks: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    # No name holds a NUL.
    return pc.binary_join_element_wise(names.cast(pa.string()), blocks.cast(pa.string()).fill_null(""), "\0")
