"""`linkorgs uninstall`: remove what `init` and the jobs made, and nothing else."""

import re

from linkorgs_db import templates
from linkorgs_db.engines.database import Database
from linkorgs_db.engines.postgres import Postgres
from linkorgs_db.engines.state import stored_revision
from linkorgs_db.errors import LinkOrgsError

# Tables whose rows are the user's own work, which no `init` brings back.
DECISIONS = {"overrides": "override(s)", "links": "saved link(s)"}
MOST_LISTED = 8


def uninstall(database: Database, force: bool = False) -> bool:
    """Whether there was anything to remove."""
    with database.job():
        if stored_revision(database) is None:
            return False
        if isinstance(database, Postgres) and database.vector_schema() == "linkorgs":
            raise LinkOrgsError(
                "pgvector is in schema linkorgs; move it first: `ALTER EXTENSION vector SET SCHEMA public;`"
            )
        if not force and (losses := _losses(database)):
            more = f" and {len(losses) - MOST_LISTED} more" if len(losses) > MOST_LISTED else ""
            raise LinkOrgsError(
                f"uninstalling would remove or break {', '.join(losses[:MOST_LISTED])}{more}; "
                "add --force to go ahead"
            )
        for statement in _function_drops(database):
            database.execute(statement)
        database.execute("DROP SCHEMA linkorgs CASCADE")
    return True


def _losses(database: Database) -> list[str]:
    decisions = [
        f"{count} {label}"
        for table, label in DECISIONS.items()
        if database.has_table(table) and (count := database.value(f"SELECT count(*) FROM linkorgs.{table}"))
    ]
    dependents = [
        description for (description,) in database.execute(database.render("schema/dependents.sql"))
    ]
    return decisions + dependents + [f"your own linkorgs.{name}" for name in _guests(database)]


def _guests(database: Database) -> list[str]:
    """The user's tables in our schema. That is where a Postgres role named linkorgs puts them by default."""
    ours = _names_in_our_sql() | {"alembic_version"}
    names = [name for (name,) in database.execute(database.render("schema/own_relations.sql"))]
    return [name for name in names if name not in ours and not re.match("link_|.*_shape$", name)]


def _function_drops(database: Database) -> list[str]:
    if database.engine == "postgres":
        signatures = database.execute(database.render("schema/function_signatures.sql"))
        return [f"DROP FUNCTION IF EXISTS {signature} CASCADE" for (signature,) in signatures]
    return [statement for (statement,) in database.execute(database.render("schema/macro_drops.sql"))]


def _names_in_our_sql() -> set[str]:
    texts = (path.read_text(encoding="utf-8") for path in templates.FOLDER.rglob("*.sql"))
    return {name for text in texts for name in re.findall(r"linkorgs\.(\w+)", text)}
