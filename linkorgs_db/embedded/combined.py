"""Run the default algorithm's join, sql/matching/join.sql, in batches of left names."""

from dataclasses import dataclass

import pyarrow as pa

from linkorgs_db.embedded.workspace import Workspace
from linkorgs_db.options import JoinOptions
from linkorgs_db.progress import progress

# A batch's profiles and vectors are what fills memory; smaller batches profile a right name more often.
BATCH_NAMES = {"best": 120_000, "one-to-one": 120_000, "all": 40_000}


@dataclass(frozen=True)
class Scoring:
    """What a join decided from its tables as a whole. Nothing else ties one left name to another."""

    left_count: int
    searched: bool
    overridden: bool


def join(
    workspace: Workspace, left: pa.Table, right: pa.Table, options: JoinOptions, overrides: pa.Table | None
) -> pa.Table:
    scoring = score(workspace, left, right, options, overrides)
    share = options.match_share if options.match_share is not None else estimated_share(workspace, scoring)
    return rank(workspace, options, share, overridden=scoring.overridden)


def score(
    workspace: Workspace,
    left: pa.Table,
    right: pa.Table,
    options: JoinOptions,
    overrides: pa.Table | None = None,
    *,
    searched: bool | None = None,
) -> Scoring:
    """Leave `all_scores`, `left_names` and `right_names` in the workspace. `searched` beats the budget."""
    blocked = "block" in left.column_names or "block" in right.column_names
    websites = "url" in left.column_names and "url" in right.column_names
    overridden = overrides is not None and len(overrides) > 0
    flags = {"blocked": blocked, "websites": websites, "overridden": overridden}
    workspace.clear()
    for name, rows in (("left_rows", left), ("right_rows", right)):
        has_block = not blocked or "block" in rows.column_names
        workspace.put(
            name, rows if has_block else rows.append_column("block", pa.nulls(len(rows), pa.string()))
        )
    if overrides is not None:
        workspace.put("overrides", overrides)
    with progress("Matching", len(left), "names") as advance:
        sizes = workspace.run("embedded/join_sides.sql", sources=options.sources, **flags).to_pylist()[0]
        scoring = Scoring(
            sizes["left_count"], sizes["searched"] if searched is None else searched, overridden
        )
        batches = 1 + scoring.left_count // BATCH_NAMES[options.keep]
        for batch in range(batches):
            workspace.vectors.clear()
            workspace.execute(
                f"CREATE OR REPLACE TABLE batch AS FROM left_blocks WHERE id % {batches} = {batch}"
            )
            workspace.run(
                "embedded/join_batch.sql",
                keep=options.keep,
                searched=scoring.searched,
                first=batch == 0,
                **flags,
            )
            advance(len(left) // batches)
    return scoring


def estimated_share(workspace: Workspace, scoring: Scoring) -> float:
    return float(workspace.run("embedded/join_share.sql", left_count=scoring.left_count)["share"][0].as_py())


def rank(workspace: Workspace, options: JoinOptions, share: float, *, overridden: bool) -> pa.Table:
    cut = (
        workspace.model.settings["min_confidence"]
        if options.min_confidence is None
        else options.min_confidence
    )
    return workspace.run(
        "embedded/join_links.sql",
        keep=options.keep,
        share=float(share),
        min_confidence=float(cut),
        overridden=overridden,
    )
