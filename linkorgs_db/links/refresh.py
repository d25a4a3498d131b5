"""Takes a saved link through sql/links/refresh.sql, and scores its pending names in this process."""

from dataclasses import asdict
from typing import Any

import pyarrow as pa

from linkorgs_db.engines.database import Database
from linkorgs_db.interrupts import scratch_folder
from linkorgs_db.links.right_keys import RightKeys
from linkorgs_db.links.store import Link, read_own_link
from linkorgs_db.matcher import combined
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.model.store import active_model
from linkorgs_db.options import ROLES, SIDES
from linkorgs_db.release import VERSION
from linkorgs_db.templates import quote_identifier, quote_literal


def refresh(
    database: Database, name: str, full: bool = False, new_share: bool = False, linker: Linker | None = None
) -> str:
    """Bring a link up to date, all or nothing, and say in one line what that took.

    `full` scores every name again. `new_share` also estimates the match share again.
    """
    with database.job():
        link = read_own_link(database, name)
        if full:
            database.execute("UPDATE linkorgs.links SET scoring_digest = NULL WHERE name = $1", [name])
        if new_share:
            database.execute("UPDATE linkorgs.links SET match_share = NULL WHERE name = $1", [name])
        database.execute(database.render("links/client.sql", part="start", **_inputs(database, link)))
        if pending := database.fetch("SELECT * FROM linkorgs_pending"):
            _score(database, linker or Linker(database), link, pending)
        options = {option: quote_literal(value) for option, value in asdict(link.options).items()}
        settings = active_model(database).settings
        finish = database.render("links/client.sql", part="finish", settings=settings, options=options)
        return str(database.value(finish))


def changed_inputs(database: Database, link: Link) -> str:
    """What has changed since the last refresh, in words, or nothing. It reads both tables."""
    return str(database.value(database.render("links/stale.sql", **_inputs(database, link))))


def _inputs(database: Database, link: Link) -> dict[str, Any]:
    row, sides = link.resolved(database), {}
    for side in SIDES:
        columns = (row[f"{side}_{part}"] for part in ("column", *ROLES))
        sides[side] = [
            row[f"{side}_table"],
            *(quote_identifier(name) if name else "NULL" for name in columns),
        ]
    return {"link": link.name, "release": VERSION, **sides}


def _score(database: Database, linker: Linker, link: Link, pending: pa.Table) -> None:
    if link.options.algorithm != "combined":
        right = database.fetch("SELECT * FROM linkorgs_right")
        database.append("linkorgs_new_matches", linker.join(pending, right, link.options))
        return
    matcher, sizes = linker.matcher, database.fetch("SELECT right_count, searched FROM linkorgs_run")
    with (
        matcher.joining(link.options, linker.overrides(), left_rows=pending, sizes=sizes) as workspace,
        scratch_folder() as folder,
    ):
        keys = RightKeys(database, link, workspace, folder)
        is_large = not sizes["searched"][0].as_py()
        is_restored = is_large and keys.restore()
        if not is_restored:
            workspace.put("right_rows", database.fetch("SELECT * FROM linkorgs_right"))
        combined.score(workspace, matcher.vectors, ["left"] if is_restored else SIDES)
        database.append("linkorgs_scored", workspace.fetch("FROM scored"))
        if is_large and not is_restored:
            keys.save()
