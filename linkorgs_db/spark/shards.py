"""Runs a function of Arrow tables once for each shard of some DataFrames."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import TaskContext
from pyspark.errors import PythonException
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.spark.recipe import Recipe, matcher_from

Tables = dict[str, pa.Table]
Step = Callable[[Matcher, Tables], Tables]

_BATCH_ROWS = 65_536


@dataclass(frozen=True)
class Shards:
    recipe: Recipe
    count: int

    def by(self, column: str, rows: DataFrame) -> DataFrame:
        """`rows` with a `shard` that their value in `column` decides."""
        return rows.withColumn("shard", sql.pmod(sql.xxhash64(column), self.count).cast("int"))

    def to_all(self, rows: DataFrame) -> DataFrame:
        return rows.withColumn("shard", sql.explode(sql.sequence(sql.lit(0), sql.lit(self.count - 1))))

    def run(self, step: Step, **inputs: DataFrame) -> dict[str, DataFrame]:
        """Give `step` each shard's rows of `inputs`, and return its tables. Both carry a column `shard`."""
        # Spark hands a task one stream, so each table is a struct column that is NULL in the others' rows.
        tagged = reduce(
            lambda one, other: one.unionByName(other, allowMissingColumns=True),
            (
                rows.select("shard", sql.struct(*_without_shard(rows)).alias(name))
                for name, rows in inputs.items()
            ),
        )
        given = to_arrow_schema(tagged.drop("shard").schema)
        # Spark must know the result's columns beforehand, and a run on no rows tells them.
        empty = step(matcher_from(self.recipe), _untagged(given.empty_table()))
        schema = pa.schema(
            {"shard": pa.int32()} | {name: pa.struct(rows.schema) for name, rows in empty.items()}
        )
        recipe = self.recipe

        def task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            if received := list(batches):
                tables = _untagged(pa.Table.from_batches(received).drop_columns("shard"))
                yield from _tagged(step(matcher_from(recipe), tables), schema)

        results = tagged.repartitionById(self.count, "shard").mapInArrow(task, from_arrow_schema(schema))
        stored = _computed(results)
        return {name: stored.where(sql.col(name).isNotNull()).select("shard", f"{name}.*") for name in empty}


def _without_shard(rows: DataFrame) -> list[str]:
    return [column for column in rows.columns if column != "shard"]


def _computed(rows: DataFrame) -> DataFrame:
    try:
        return rows.localCheckpoint()
    except PythonException as error:
        if refusal := re.search(r"LinkOrgsError: (.*)", str(error)):
            raise LinkOrgsError(refusal[1]) from None
        raise


def _untagged(rows: pa.Table) -> Tables:
    return {name: pa.Table.from_struct_array(pc.drop_null(rows[name])) for name in rows.column_names}


def _tagged(tables: Tables, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    context = TaskContext.get()
    assert context
    for name, table in tables.items():
        for batch in table.to_batches(_BATCH_ROWS):
            columns = {field.name: pa.nulls(len(batch), field.type) for field in schema}
            columns["shard"] = pa.repeat(pa.scalar(context.partitionId(), pa.int32()), len(batch))
            columns[name] = batch.to_struct_array()
            yield pa.record_batch(columns, schema)
