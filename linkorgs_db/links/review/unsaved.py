"""The pairs of a join that has not been saved as a link."""

from dataclasses import replace

import pyarrow as pa

from linkorgs_db.matcher import combined
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.options import JoinOptions


def pairs_of_join(linker: Linker, left: pa.Table, right: pa.Table, options: JoinOptions) -> pa.Table:
    """The rows that `pairs_with_rivals` gives for a saved link."""
    rankings = {
        "linked": options,
        "best": replace(options, keep="best", min_confidence=0),
        "considered": replace(options, keep="all", min_confidence=0),
    }
    with linker.matcher.joining(options, linker.overrides(), left_rows=left, right_rows=right) as workspace:
        combined.score(workspace, linker.matcher.vectors)
        workspace.put("scored", "FROM scored")
        for name, ranking in rankings.items():
            workspace.follow(workspace.steps, ranking)
            workspace.put(name, "FROM links")
            workspace.forget("links")
        return workspace.run("review/pairs.sql")
