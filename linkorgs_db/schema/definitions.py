"""Views and functions. Tables are migrated once; these are replaced on every init and model switch."""

from linkorgs_db import __version__
from linkorgs_db.discovery import templates_in
from linkorgs_db.duckdb_functions.registration import create_macros
from linkorgs_db.engines.database import JOB_LOCK, Database
from linkorgs_db.engines.duckdb import DuckDB
from linkorgs_db.limits import MAX_NAME_LENGTH
from linkorgs_db.model.files import Model
from linkorgs_db.options import RULES
from linkorgs_db.schema import papers_scope
from linkorgs_db.templates import quote_identifier


def apply_definitions(database: Database, model: Model) -> None:
    function_schema = quote_identifier(database.value("SELECT function_schema FROM linkorgs.state"))
    scope = {
        "settings": model.settings,
        "model_version": model.version,
        "function_schema": function_schema,
        "max_name_length": MAX_NAME_LENGTH,
        "option_rules": RULES,
        "release": __version__,
        "job_lock": JOB_LOCK,
        "papers": papers_scope,
    }
    for path in templates_in("views"):
        database.execute(database.render(path, **scope))
    if isinstance(database, DuckDB):
        create_macros(database, temporary=False)
    else:
        for path in templates_in("postgres"):
            database.execute(database.render(path, **scope))
        database.execute(database.render("schema/claim_functions.sql"))
