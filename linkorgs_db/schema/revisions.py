"""Which schema revision a database has. Alembic is slow to import, so the file names tell what exists."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from linkorgs_db import migrations
from linkorgs_db.errors import LinkOrgsError

if TYPE_CHECKING:
    from linkorgs_db.engines.database import Database

MIGRATIONS = Path(migrations.__file__).parent


def known_revisions() -> list[str]:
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
