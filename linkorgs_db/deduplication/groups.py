"""Runs sql/dedupe/groups.sql in the embedded matcher."""

from dataclasses import dataclass, replace

import pyarrow as pa

from linkorgs_db.embedded import combined
from linkorgs_db.embedded.matcher import Matcher
from linkorgs_db.options import JoinOptions


@dataclass(frozen=True)
class Groups:
    # A row per distinct name and block: name, block, group_id, canonical_name.
    names: pa.Table
    # One line about decisions that contradict each other, if some do.
    conflicts: str | None


def group_names(matcher: Matcher, rows: pa.Table, options: JoinOptions, overrides: pa.Table | None) -> Groups:
    """`rows` has `name`, and optionally `block` and `url`. Of `options`, min_confidence and sources count."""
    with matcher.workspace() as workspace:
        scoring = combined.score(workspace, rows, rows, replace(options, keep="all"), overrides)
        workspace.put("counted_rows", rows)
        names = workspace.run(
            "dedupe/embedded.sql",
            result="groups",
            blocked="block" in rows.column_names,
            overridden=scoring.overridden,
            min_confidence=options.min_confidence,
        )
        return Groups(names, workspace.run("dedupe/embedded.sql", result="conflicts")["report"][0].as_py())
