"""`linkorgs_db.match` on Spark DataFrames."""

from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import FractionalType

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import find_column, name_column
from linkorgs_db.limits import NO_URLS, URL_LIKE
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.options import ROLES, JoinOptions
from linkorgs_db.spark.join import Pipeline, join
from linkorgs_db.spark.recipe import recipe_for
from linkorgs_db.spark.shards import Shards, Step, Tables
from linkorgs_db.tables.pairing import SCORE_COLUMNS, check_how, pair_linked_rows
from linkorgs_db.tables.result import result_headers
from linkorgs_db.tables.sides import Side

SHARD_SETTING, SHARD_NAMES = "spark.linkorgs.shardNames", 50_000
_KEYS = ["name", *ROLES]
_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class _Input:
    """`rows` has the user's columns under the names `cells`, which need no quoting, and `_KEYS` as text."""

    rows: DataFrame
    cells: list[str]


def match(
    linker: Linker,
    left: DataFrame,
    right: DataFrame,
    left_on: str | None,
    right_on: str | None,
    options: JoinOptions,
    how: str,
) -> DataFrame:
    check_how(how)
    if not isinstance(left, DataFrame) or not isinstance(right, DataFrame):
        raise LinkOrgsError("both tables must be Spark DataFrames, or neither")
    if options.algorithm != "combined":
        raise LinkOrgsError(f"on Spark the algorithm must be combined, not {options.algorithm}")
    size = _shard_size(left)
    recipe = recipe_for(linker.database, linker.resources)
    sides = _read(left, left_on, options, "left"), _read(right, right_on, options, "right")
    left_names, right_names = (
        side.rows.select(_KEYS).where("name IS NOT NULL").distinct().localCheckpoint() for side in sides
    )
    lefts, rights = (Shards(recipe, 1 + names.count() // size) for names in (left_names, right_names))
    links = join(Pipeline(options, linker.overrides()), left_names, right_names, lefts, rights)

    # Rows of one right name meet in one shard, where they are chosen among as on one machine.
    links = rights.by("right_name", links)
    linked_right = sides[1].rows.join(links.select(sql.col("right_name").alias("name")), "name", "left_semi")
    as_text = [sql.col(cell).cast("string") for cell in sides[1].cells]
    pairs = rights.run(
        _pairing_step(options),
        links=links,
        left_rows=links.select("shard", sql.col("left_name").alias("name"))
        .distinct()
        .join(left_names, "name"),
        right_rows=rights.by("name", linked_right.select("right_row", *_KEYS, *as_text)),
    )["pairs"]
    return _assembled(*sides, pairs, how).toDF(*result_headers(left.columns, right.columns))


def _shard_size(rows: DataFrame) -> int:
    size = str(rows.sparkSession.conf.get(SHARD_SETTING, str(SHARD_NAMES)))
    if not size.isdecimal() or int(size) < 1:
        raise LinkOrgsError(f"{SHARD_SETTING} must be a whole number of 1 or more, not {size!r}")
    return int(size)


def _read(frame: DataFrame, name: str | None, options: JoinOptions, side: str) -> _Input:
    label, headers = f"the {side} table", frame.columns
    cells = [f"{side}_{index}" for index in range(len(headers))]
    rows = frame.toDF(*cells)

    def text(header: str | None) -> Column:
        if header is None:
            return sql.lit(None).cast("string")
        found = cells[headers.index(find_column(headers, header, label))]
        written = sql.col(found).cast("string")
        if isinstance(
            rows.schema[found].dataType, FractionalType
        ):  # A number is spelled alike whatever its type.
            return sql.regexp_replace(written.try_cast("decimal(38, 15)").cast("string"), "[.]?0*$", "")
        return written

    if name is None:
        name = name_column(
            rows.limit(_SAMPLE_ROWS).toArrow().rename_columns(headers), None, label, f"{side}_on="
        )
    keys = dict(zip(_KEYS, map(text, (name, *map(options.columns(side).get, ROLES))), strict=True))
    # Stored, since the rows are read twice, and a second reading may differ or number them differently.
    numbered = rows.withColumns(keys | {f"{side}_row": sql.monotonically_increasing_id()})
    numbered = numbered.localCheckpoint()
    urls = numbered.where("trim(url) <> ''")
    if options.left_url and urls.where(sql.col("url").rlike(URL_LIKE)).isEmpty() and not urls.isEmpty():
        raise LinkOrgsError(f"{label}: {NO_URLS}")
    return _Input(numbered, cells)


def _pairing_step(options: JoinOptions) -> Step:
    given = ["name", *options.columns("left")]

    def step(matcher: Matcher, tables: Tables) -> Tables:
        left, right = tables["left_rows"], tables["right_rows"]
        sides = (
            Side("left", left, "name", left.select(given)),
            Side("right", right.drop_columns(["right_row", *_KEYS]), "name", right.select(given)),
        )
        pairing = pair_linked_rows(matcher, *sides, tables["links"], options.keep, "inner")
        linked = left.take(pairing.left_rows).rename_columns([f"linked_{key}" for key in left.column_names])
        pairs = [*linked.columns, right["right_row"].take(pairing.right_rows), *pairing.scores.columns]
        return {"pairs": pa.table(pairs, names=[*linked.column_names, "right_row", *SCORE_COLUMNS])}

    return step


def _assembled(left: _Input, right: _Input, pairs: DataFrame, how: str) -> DataFrame:
    with_right = pairs.join(
        right.rows.drop(*_KEYS), "right_row", "right" if how in ("right", "outer") else "inner"
    )
    same_keys = [sql.col("name") == sql.col("linked_name")]
    same_keys += [sql.col(key).eqNullSafe(sql.col(f"linked_{key}")) for key in ROLES]
    return left.rows.join(with_right, same_keys, how).select(*left.cells, *right.cells, *SCORE_COLUMNS)
