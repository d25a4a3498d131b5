"""The one row that says which model and directory a database answers with."""

from dataclasses import dataclass

from linkorgs_db.engines.database import Database
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.schema.revisions import known_revisions, stored_revision


@dataclass(frozen=True)
class State:
    model_version: str
    directory_version: str
    function_schema: str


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
