"""The saved links, whether each is stale, and the overrides."""

from collections.abc import Iterator

from linkorgs_db.engines.database import Database
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.links.refresh import changed_inputs
from linkorgs_db.links.store import link_owners, read_link

ORDER = 40


def facts(database: Database) -> Iterator[tuple[str, str]]:
    owners = link_owners(database)
    for row in database.fetch(database.render("links/list.sql")).to_pylist():
        name, time = row["name"], row["refreshed_at"]
        if time is None:
            text = "STALE: never refreshed, run `linkorgs link refresh`"
        else:
            owner = owners.get(name)
            state = f"belongs to role {owner}" if owner else _freshness(database, name)
            text = f"{row['matches']:,} matches, refreshed {time:%Y-%m-%d %H:%M %Z}; {state}"
        yield f"link {name}", text
    counts = dict(database.execute("SELECT accepted, count(*) FROM linkorgs.overrides GROUP BY accepted"))
    yield "overrides", f"{counts.get(True, 0):,} accepted, {counts.get(False, 0):,} rejected"


def _freshness(database: Database, name: str) -> str:
    try:
        changed = changed_inputs(database, read_link(database, name))
    except LinkOrgsError as error:
        return f"BROKEN: {error}"
    return f"STALE: {changed} changed, run `linkorgs link refresh`" if changed else "up to date"
