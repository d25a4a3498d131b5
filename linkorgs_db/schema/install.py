"""`linkorgs init`: set a database up, or bring it up to date."""

from linkorgs_db.directory import bundled
from linkorgs_db.engines.database import Database
from linkorgs_db.engines.postgres import Postgres
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model import store
from linkorgs_db.model.files import Model
from linkorgs_db.schema import postgres_setup
from linkorgs_db.schema.definitions import apply_definitions
from linkorgs_db.schema.migrate import migrate


def initialise(database: Database, function_schema: str | None = None) -> None:
    """One transaction, safe to repeat. A model and a directory that are there already stay."""
    if function_schema and database.engine == "duckdb":
        raise LinkOrgsError("--function-schema is for Postgres; on DuckDB the functions are in schema main")
    with database.job():
        if isinstance(database, Postgres):
            postgres_setup.check_server(database)
        migrate(database)
        if isinstance(database, Postgres):
            postgres_setup.place_functions(database, function_schema)
        model_version, directory_version = database.execute(
            "SELECT model_version, directory_version FROM linkorgs.state"
        )[0]
        if model_version is None:
            model = Model.bundled()
            store.save(database, model, store.BUNDLED)
            store.activate(database, model)
        else:
            model = store.load(database, model_version)
        apply_definitions(database, model)
        if directory_version is None:
            bundled.install(database)
