"""What a wrapper is, and how a table travels through a scalar function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True)
class Function:
    """`body(matcher, *arrays)` gives one value per row. A macro calls it with `call(name, ...)`."""

    name: str
    parameters: Sequence[str]
    returns: str
    body: Callable[..., pa.Array | pa.ChunkedArray]


def unpack_table(rows: pa.ListScalar) -> pa.Table:
    """The table in a list of structs. The `list` aggregate gives NULL for no rows."""
    return pa.Table.from_struct_array(rows.values if rows.is_valid else pa.array([], rows.type.value_type))


def pack_tables(tables: Sequence[pa.Table], columns: Sequence[str]) -> pa.ChunkedArray:
    """One list of structs per table."""
    structs = [table.select(columns).to_struct_array().combine_chunks() for table in tables]
    return pa.chunked_array([pa.ListArray.from_arrays([0, len(rows)], rows) for rows in structs])


def table_type(columns: dict[str, str]) -> str:
    return f"{struct_type(columns)}[]"


def struct_type(fields: dict[str, str]) -> str:
    return "STRUCT({})".format(", ".join(f'"{name}" {kind}' for name, kind in fields.items()))
