"""Gives each row of a table its name's group."""

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.deduplication.groups import Groups, group_names
from linkorgs_db.files.headers import unique_headers
from linkorgs_db.options import JoinOptions
from linkorgs_db.tables.linker import Linker
from linkorgs_db.tables.sides import Side

GROUP_COLUMNS = ("group_id", "canonical_name")


def group_rows(linker: Linker, side: Side, options: JoinOptions) -> Groups:
    """The groups with a row for each of the side's, in its order."""
    groups = group_names(linker.matcher, side.names, options, linker.overrides())
    blocks = pa.nulls(side.names.num_rows, pa.string())
    if "block" in side.names.column_names:
        values = side.names["block"].combine_chunks().dictionary_encode()
        blocks = linker.matcher.block_keys(values.dictionary).take(values.indices)
    places = pc.index_in(
        _keys(side.names["name"], blocks), _keys(groups.names["name"], groups.names["block"])
    )
    return Groups(groups.names.take(places), groups.conflicts)


def with_groups(rows: pa.Table, groups: Groups) -> pa.Table:
    """The rows, then the group's columns. An input column with one of their names gets a number."""
    headers = [*unique_headers(rows.column_names, reserved=GROUP_COLUMNS), *GROUP_COLUMNS]
    return pa.table([*rows.columns, *groups.names.select(GROUP_COLUMNS).columns], names=headers)


def _keys(names: pa.ChunkedArray, blocks: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    # No name holds a NUL.
    return pc.binary_join_element_wise(names.cast(pa.string()), blocks.cast(pa.string()).fill_null(""), "\0")
