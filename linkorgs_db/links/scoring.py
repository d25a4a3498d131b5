"""Scores a refresh's pending names in the embedded matcher, and fills its `linkorgs_new_*` tables."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from linkorgs_db.embedded import combined
from linkorgs_db.embedded.workspace import Workspace
from linkorgs_db.engines.database import Database
from linkorgs_db.limits import check_names
from linkorgs_db.links.right_keys import RightKeys
from linkorgs_db.links.store import Link, LinkSide
from linkorgs_db.tables.linker import Linker


def score_pending(database: Database, linker: Linker, link: Link, searched: bool | None) -> None:
    """`searched` is how the link's other names were scored, if it has any."""
    left = _rows(database, "pending", link.left)
    if link.options.algorithm != "combined":
        _link_without_scores(database, linker, link, left)
        return
    overrides = linker.overrides()
    overridden = overrides is not None and len(overrides) > 0
    with linker.matcher.workspace() as workspace, TemporaryDirectory(prefix="linkorgs-") as folder:
        keys = RightKeys(database, link, workspace, Path(folder))
        if searched is False and len(left) <= combined.BATCH_NAMES[link.options.keep] and keys.restore():
            _score_by_keys(workspace, link, left, overrides if overridden else None)
        else:
            right = _rows(database, "right", link.right)
            scoring = combined.score(workspace, left, right, link.options, overrides, searched=searched)
            searched = scoring.searched
            if not searched:
                keys.save()
        for result in ("names", "scores", "totals"):
            rows = workspace.run(
                "links/embedded_result.sql",
                result=result,
                keep=link.options.keep,
                overridden=overridden,
                searched=searched,
            )
            database.append(f"linkorgs_new_{result}", rows)


def _score_by_keys(workspace: Workspace, link: Link, left: pa.Table, overrides: pa.Table | None) -> None:
    workspace.put("left_rows", left)
    if overrides is not None:
        workspace.put("overrides", overrides)
    workspace.run(
        "links/score_by_keys.sql",
        keep=link.options.keep,
        sources=link.options.sources,
        blocked=link.left.block is not None,
        websites=link.left.url is not None,
        overridden=overrides is not None,
    )


def _link_without_scores(database: Database, linker: Linker, link: Link, left: pa.Table) -> None:
    right = _rows(database, "right", link.right)
    database.append("linkorgs_new_matches", linker.join(left, right, link.options))
    with linker.matcher.workspace() as workspace:
        workspace.put("left_rows", left)
        names = workspace.run("links/unscored_names.sql", blocked=link.left.block is not None)
    database.append("linkorgs_new_names", names)


def _rows(database: Database, table: str, side: LinkSide) -> pa.Table:
    columns = ["name", *(column for column in ("block", "url") if getattr(side, column) is not None)]
    rows = database.fetch(f"SELECT {', '.join(columns)} FROM linkorgs_{table}")
    check_names(rows["name"], lambda _: f"{side.table}.{side.column}")
    return rows
