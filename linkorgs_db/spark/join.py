"""The default algorithm's join, over shards of both sides.

Joining each left shard with each right shard would cost their product, and would change the answer: a key
that is too common in the whole table is rare in a shard, and a rival may lie in another. So keys are counted
over the whole right side, and each left shard is sent only what its names would have read on one machine.
"""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from linkorgs_db.embedded import combined
from linkorgs_db.embedded.matcher import Matcher
from linkorgs_db.embedded.workspace import Workspace
from linkorgs_db.limits import check_names
from linkorgs_db.options import JoinOptions
from linkorgs_db.spark.recipe import matcher_from
from linkorgs_db.spark.shards import Shards, Step, Tables

# The match share is a mean over the left names, which this many of them give to within about 0.001.
NAMES_FOR_SHARE = 250_000


@dataclass(frozen=True)
class Steps:
    """The work that executors do. It is pickled, so it holds no DataFrame."""

    options: JoinOptions
    blocked: bool
    websites: bool
    overrides: pa.Table | None

    def template(self, name: str, results: list[str], **values: Any) -> Step:
        """A step that runs sql/spark/`name`.sql, and gives the tables `results`."""
        values |= {
            "blocked": self.blocked,
            "websites": self.websites,
            "overridden": self.overrides is not None,
        }

        def step(matcher: Matcher, tables: Tables) -> Tables:
            with matcher.workspace() as workspace:
                _put(workspace, tables if self.overrides is None else tables | {"overrides": self.overrides})
                workspace.run(
                    f"spark/{name}.sql", keep=self.options.keep, sources=self.options.sources, **values
                )
                return {result: workspace.execute(f"FROM {result}") for result in results}

        return step

    def share(self, left_count: int) -> Step:
        def step(matcher: Matcher, tables: Tables) -> Tables:
            with matcher.workspace() as workspace:
                _put(workspace, tables)
                share = combined.estimated_share(workspace, combined.Scoring(left_count, False, False))
            return {"share": pa.table({"estimate": [share]})}

        return step

    def rank(self, share: float) -> Step:
        def step(matcher: Matcher, tables: Tables) -> Tables:
            with matcher.workspace() as workspace:
                _put(workspace, tables)
                overridden = self.overrides is not None
                return {"links": combined.rank(workspace, self.options, share, overridden=overridden)}

        return step


def join(steps: Steps, left: DataFrame, right: DataFrame, lefts: Shards, rights: Shards) -> DataFrame:
    """The rows of `linkorgs_join`, from two sides' distinct `name`, `block` and `url`."""
    left = lefts.by("name", left)
    asked = lefts.run(steps.template("left_keys", ["asked", "size"]), left_rows=left)
    filed = rights.run(
        steps.template("right_keys", ["postings", "identified", "size"]), right_rows=rights.by("name", right)
    )
    left_counts = {row.shard: row.names for row in asked["size"].collect()}
    right_count = sum(row.names for row in filed["size"].collect())
    searched = _is_searched(matcher_from(lefts.recipe), sum(left_counts.values()), right_count)

    keyed = _keyed_candidates(steps, lefts, left, asked["asked"], filed["postings"].drop("shard"))
    scored = lefts.run(
        steps.template(
            "score",
            ["all_scores", "left_names", "right_names", *([] if steps.overrides is None else ["decisions"])],
            searched=searched,
            right_count=right_count,
        ),
        left_rows=left,
        keyed=keyed,
        right_rows=_needed_rows(lefts, filed["identified"].drop("shard"), keyed, searched),
    )
    share = steps.options.match_share
    if share is None:
        share = _estimated_share(steps, lefts, scored["all_scores"], left_counts)
    if steps.options.keep == "one-to-one":  # Left names compete for right names, so one task ranks them all.
        lefts = Shards(lefts.recipe, 1)
        scored = {name: lefts.to_all(rows).distinct() for name, rows in scored.items()}
    return lefts.run(steps.rank(share), **scored)["links"].drop("shard")


def _keyed_candidates(
    steps: Steps, lefts: Shards, left: DataFrame, asked: DataFrame, postings: DataFrame
) -> DataFrame:
    keys = ["key", "scope"] if steps.blocked else ["key"]
    postings = postings.join(asked, "key", "left_semi").localCheckpoint()
    counts = asked.join(postings.groupBy(*keys).agg(sql.count("*").alias("names")), "key")
    inputs = {"left_rows": left, "key_counts": counts.localCheckpoint()}
    # The counts alone tell which keys a name follows, and only those keys' postings need to travel.
    none = lefts.to_all(postings.limit(0))
    followed = lefts.run(steps.template("candidates", ["followed"]), **inputs, postings=none)["followed"]
    return lefts.run(
        steps.template("candidates", ["keyed"]), **inputs, postings=followed.join(postings, keys)
    )["keyed"]


def _needed_rows(lefts: Shards, right: DataFrame, keyed: DataFrame, searched: bool) -> DataFrame:
    if searched:  # Its budget admits only a right side that is about as small as a shard.
        return lefts.to_all(right)
    wanted = keyed.select("shard", sql.col("right_id").alias("id")).distinct()
    return wanted.join(right.where("NOT is_decided"), "id").unionByName(
        lefts.to_all(right.where("is_decided"))
    )


def _estimated_share(steps: Steps, lefts: Shards, scores: DataFrame, left_counts: dict[int, int]) -> float:
    """Shards are cut by a hash of the name, so the first few are a fair sample."""
    sampled = 1 + lefts.count * NAMES_FOR_SHARE // max(sum(left_counts.values()), 1)
    left_count = sum(count for shard, count in left_counts.items() if shard < sampled)
    sample = scores.where(sql.col("shard") < min(sampled, lefts.count)).withColumn("shard", sql.lit(0))
    shares = Shards(lefts.recipe, 1).run(steps.share(left_count), all_scores=sample)["share"].collect()
    # Without any score there is no link, whatever the share.
    return float(shares[0].estimate) if shares else 0.0


def _is_searched(matcher: Matcher, left_count: int, right_count: int) -> bool:
    with matcher.workspace() as workspace:
        answer = workspace.run("spark/is_searched.sql", left_count=left_count, right_count=right_count)
    return bool(answer[0][0].as_py())


def _put(workspace: Workspace, tables: Tables) -> None:
    for name, table in tables.items():
        if name in ("left_rows", "right_rows"):
            _check_side(table, name.removesuffix("_rows"))
        workspace.put(name, table)


def _check_side(rows: pa.Table, side: str) -> None:
    for column in ("name", "block"):
        check_names(rows[column], lambda _: f"the {side} table")
