"""Brings the tables to a revision."""

from alembic import command
from alembic.config import Config

from linkorgs_db.engines.database import Database
from linkorgs_db.engines.state import MIGRATIONS, stored_revision
from linkorgs_db.errors import LinkOrgsError


def migrate(database: Database, revision: str = "head") -> None:
    current = stored_revision(database)
    if current is None:
        _create_schema(database)
    config = Config(attributes={"database": database})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, f"{current}:{revision}" if current else revision, sql=True)


def _create_schema(database: Database) -> None:
    """An administrator may have made it already, for a role that cannot create schemas."""
    if database.execute(database.render("schema/own_relations.sql")):
        raise LinkOrgsError("schema linkorgs already holds tables that are not ours; move them first")
    if database.engine == "duckdb" or database.value("SELECT to_regnamespace('linkorgs') IS NULL"):
        database.execute("CREATE SCHEMA IF NOT EXISTS linkorgs")
