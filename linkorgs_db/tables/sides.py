"""One side of a join: its rows, and which of their columns the matcher reads."""

from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.files.columns import as_text, find_column, name_column
from linkorgs_db.files.table_file import TableFile
from linkorgs_db.limits import check_names, check_urls
from linkorgs_db.matcher.matcher import Matcher


@dataclass(frozen=True)
class Side:
    label: str
    rows: pa.Table
    name_column: str
    # As text, `name` and the roles that were given: what `Matcher.join` takes.
    names: pa.Table


def read_side(file: TableFile, name: str | None, roles: Mapping[str, str], name_option: str) -> Side:
    """Without `name` the obvious one is taken, or the error asks for `name_option`."""
    rows = _without_views(file.read())
    name = name_column(rows, name, file.label, name_option)
    text = {"name": as_text(rows[name])}
    for role, column in roles.items():
        values = rows[find_column(rows.column_names, column, file.label)]
        text[role] = as_text(values)
        if pa.types.is_decimal(values.type):  # So that it agrees with the same number of another type.
            text[role] = pc.replace_substring_regex(text[role], r"(\.\d*?[1-9])0+$|\.0+$", r"\1")
    for role in text.keys() & {"name", "block"}:
        check_names(text[role], file.place)
    if "url" in text:
        check_urls(text["url"], f"{file.label}, column {roles['url']}")
    return Side(file.label, rows, name, pa.table(text))


def block_keys(matcher: Matcher, names: pa.Table) -> pa.Array:
    """Each row's block as a join compares and returns it, or NULL."""
    if "block" not in names.column_names:
        return pa.nulls(len(names), pa.string())
    blocks = names["block"].combine_chunks().dictionary_encode()
    return matcher.block_keys(blocks.dictionary).take(blocks.indices)


def _without_views(rows: pa.Table) -> pa.Table:
    """Arrow cannot take rows from a column of views."""
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    columns = [column.cast(plain[column.type]) if column.type in list(plain) else column for column in rows]
    return pa.table(columns, names=rows.column_names)
