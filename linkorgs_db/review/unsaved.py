"""The pairs of a join that has not been saved as a link."""

from dataclasses import replace

import pyarrow as pa

from linkorgs_db.embedded import combined
from linkorgs_db.options import JoinOptions
from linkorgs_db.tables.linker import Linker


def pairs_of_join(linker: Linker, left: pa.Table, right: pa.Table, options: JoinOptions) -> pa.Table:
    """The rows that `links.pairs.pairs_with_rivals` gives for a saved link."""
    with linker.matcher.workspace() as workspace:
        scoring = combined.score(workspace, left, right, options, linker.overrides())
        share = options.match_share
        if share is None:
            share = combined.estimated_share(workspace, scoring)
        rankings = {
            "linked": options,
            "best": replace(options, keep="best", min_confidence=0),
            "considered": replace(options, keep="all", min_confidence=0),
        }
        for name, ranking in rankings.items():
            workspace.put(name, combined.rank(workspace, ranking, share, overridden=scoring.overridden))
        return workspace.run("review/pairs.sql")
