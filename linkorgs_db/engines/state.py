"""What is installed in a database: its schema revision, its model and its directory."""

from dataclasses import dataclass
from pathlib import Path

from linkorgs_db import migrations
from linkorgs_db.engines.database import Database
from linkorgs_db.errors import LinkOrgsError

MIGRATIONS = Path(migrations.__file__).parent


@dataclass(frozen=True)
class State:
    model_version: str
    directory_version: str
    function_schema: str


def known_revisions() -> list[str]:
    """Alembic is slow to import, so the file names tell."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(database: Database) -> str | None:
    """None before `init`. An error if this release does not know the revision."""
    if not database.has_table("alembic_version"):
        return None
    revision: str | None = database.value(f"SELECT version_num FROM {database.own_schema}.alembic_version")
    if revision is not None and revision not in known_revisions():
        raise LinkOrgsError(
            f"this database was set up by a newer release (schema revision {revision}); upgrade linkorgs-db"
        )
    return revision


def read_state(database: Database) -> State | None:
    """None before `init`."""
    revision = stored_revision(database)
    if revision is None:
        return None
    if revision != known_revisions()[-1]:
        raise LinkOrgsError("this database was set up by an older release; upgrade it with `linkorgs init`")
    query = f"SELECT model_version, directory_version, function_schema FROM {database.own_schema}.state"
    return State(*database.execute(query)[0])


def require_state(database: Database) -> State:
    state = read_state(database)
    if state is None:
        raise LinkOrgsError("this database is not set up yet; run `linkorgs init` on it first")
    return state
