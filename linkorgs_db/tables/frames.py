"""`linkorgs_db.match`."""

from contextlib import nullcontext
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from linkorgs_db.engines import open_database
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.table_file import LoadedTable
from linkorgs_db.options import JoinOptions
from linkorgs_db.tables.frame_kinds import assemble, library_of, read_frame
from linkorgs_db.tables.linker import Linker
from linkorgs_db.tables.pairing import pair_rows
from linkorgs_db.tables.sides import SideColumns, check_both_sides, read_side


def match(
    left: Any,
    right: Any,
    on: str | None = None,
    *,
    left_on: str | None = None,
    right_on: str | None = None,
    how: str = "left",
    left_block: str | None = None,
    right_block: str | None = None,
    left_url: str | None = None,
    right_url: str | None = None,
    db: str | Path | None = None,
    threads: int | None = None,
    memory_limit: str | None = None,
    **options: Any,
) -> Any:
    """Link two pandas, Polars, Arrow or Spark tables by organization name, into a table of `left`'s kind.

    The result has every input column as `left_<name>` or `right_<name>`, then `probability`, `confidence`,
    `distance`, `reason` and `right_rows`. By default it has exactly one row per left row, in their order.

    `on` names the name column, and may be left out where that is obvious. `how` is "left", "inner", "right"
    or "outer". `db`, a DuckDB file or a Postgres URL, supplies the model, directory and overrides in place
    of the bundled ones. `options` are the join's: `keep`, `min_confidence`, `algorithm` and so on.
    """
    join_options = _join_options(options)
    columns = (
        _side_columns(on if left_on is None else left_on, left_block, left_url),
        _side_columns(on if right_on is None else right_on, right_block, right_url),
    )
    check_both_sides(*columns)
    with nullcontext() if db is None else open_database(str(db), read_only=True) as database:
        linker = Linker(database, threads, memory_limit)
        if "pyspark" in (library_of(left), library_of(right)):
            from linkorgs_db.spark.frames import match as match_on_spark

            return match_on_spark(linker, left, right, columns, join_options, how)
        return _match_in_memory(linker, left, right, columns, join_options, how)


def _match_in_memory(
    linker: Linker,
    left: Any,
    right: Any,
    columns: tuple[SideColumns, SideColumns],
    options: JoinOptions,
    how: str,
) -> Any:
    left_frame, right_frame = read_frame(left, "the left table"), read_frame(right, "the right table")
    left_side = read_side(LoadedTable("the left table", left_frame.rows), columns[0], "left_on=")
    right_side = read_side(LoadedTable("the right table", right_frame.rows), columns[1], "right_on=")
    pairing = pair_rows(linker, left_side, right_side, options, how)
    return assemble(
        replace(left_frame, rows=left_side.rows), replace(right_frame, rows=right_side.rows), pairing
    )


def _side_columns(*labels: object) -> SideColumns:
    # pandas allows any object as a column's label.
    return SideColumns(*(None if label is None else str(label) for label in labels))


def _join_options(options: dict[str, Any]) -> JoinOptions:
    known = [field.name for field in fields(JoinOptions)]
    if unknown := sorted(options.keys() - known):
        raise LinkOrgsError(f"unknown option {unknown[0]!r}; the join's options are {', '.join(known)}")
    return JoinOptions(**options)
