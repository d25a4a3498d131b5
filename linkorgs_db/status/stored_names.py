"""What `linkorgs embed` and `linkorgs_prepare` have stored."""

from collections.abc import Iterator

from linkorgs_db.engines.database import Database

ORDER = 25


def facts(database: Database) -> Iterator[tuple[str, str]]:
    if vectors := database.value("SELECT count(*) FROM linkorgs.embeddings"):
        yield "stored vectors", f"{vectors:,}"
    if database.engine == "postgres":
        for column, role, names, current in database.execute(database.render("embeddings/prepared.sql")):
            warning = "" if current else "; STALE, so not in use: prepare it again"
            yield f"prepared {column}", f"{names or 0:,} names, by {role}{warning}"
