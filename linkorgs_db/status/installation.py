"""The engine, the schema and the model."""

from collections.abc import Iterator

from linkorgs_db.engines.database import Database
from linkorgs_db.model.files import Model
from linkorgs_db.model.store import BUNDLED
from linkorgs_db.schema.revisions import stored_revision
from linkorgs_db.schema.state import require_state

ORDER = 10


def facts(database: Database) -> Iterator[tuple[str, str]]:
    state = require_state(database)
    yield "engine", database.value(database.render("schema/engine_version.sql"))
    yield "schema", f"revision {stored_revision(database)}, functions in {state.function_schema}"
    name = database.value("SELECT name FROM linkorgs.models WHERE version = $1", [state.model_version])
    outdated = name == BUNDLED and state.model_version != Model.bundled().version
    advice = "; this release bundles another: `linkorgs model use bundled`" if outdated else ""
    yield "model", f"{name}, version {state.model_version}{advice}"
