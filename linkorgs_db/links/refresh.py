"""Takes a saved link through the steps of sql/links/refresh.sql, scoring in the embedded matcher."""

from typing import Any

from linkorgs_db import __version__
from linkorgs_db.engines.database import Database
from linkorgs_db.links.store import Link, read_own_link
from linkorgs_db.model.store import active_model
from linkorgs_db.tables.linker import Linker


def refresh(
    database: Database,
    name: str,
    *,
    full: bool = False,
    new_share: bool = False,
    linker: Linker | None = None,
) -> str:
    """Bring a link up to date, all or nothing, and say in one line what that took.

    `full` scores every name again. `new_share` also estimates the match share again.
    """
    from linkorgs_db.links.scoring import score_pending

    def run(step: str, **values: Any) -> tuple[Any, ...]:
        rows = database.execute(database.render("links/client_step.sql", step=step, **values))
        return rows[0] if rows else ()

    linker = linker or Linker(database)
    with database.job():
        link = read_own_link(database, name)
        if full:
            database.execute("UPDATE linkorgs.links SET scoring_digest = NULL WHERE name = $1", [name])
        if new_share:
            database.execute("UPDATE linkorgs.links SET match_share = NULL WHERE name = $1", [name])
        run("start", **_inputs(database, link))
        starts_over = True
        while starts_over:
            pending, searched = run("forget")
            if pending:
                score_pending(database, linker, link, searched)
            (starts_over,) = run("store")
        (summary,) = run("finish", settings=active_model(database).settings, keep=link.options.keep)
        run("clean_up")
    return str(summary)


def changed_inputs(database: Database, link: Link) -> str:
    """What has changed since the last refresh, in words, or nothing. It reads both tables."""
    return str(database.value(database.render("links/stale.sql", **_inputs(database, link))))


def _inputs(database: Database, link: Link) -> dict[str, Any]:
    sides = {"left": link.left.as_sql(database), "right": link.right.as_sql(database)}
    return {"link": link.name, "release": __version__, **sides}
