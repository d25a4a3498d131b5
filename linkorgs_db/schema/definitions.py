"""Views and functions. Tables are migrated once; these are replaced on every init and model switch."""

import hashlib
import re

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
        "bundled_settings": Model.bundled().settings,
        "model_version": model.version,
        "of_model": f"model_{model.version}_",  # See postgres/90_dispatch.sql.
        "function_schema": function_schema,
        "max_name_length": MAX_NAME_LENGTH,
        "option_rules": RULES,
        "release": __version__,
        "job_lock": JOB_LOCK,
        "papers": papers_scope,
    }
    for path in templates_in("views"):
        _define_views(database, database.render(path, **scope))
    if isinstance(database, DuckDB):
        create_macros(database, temporary=False)
    else:
        for path in templates_in("postgres"):
            database.execute(database.render(path, **scope))
        database.execute(database.render("schema/claim_functions.sql"))


def _define_views(database: Database, script: str) -> None:
    """On Postgres, replacing a view locks its readers out and can deadlock with them, so equal ones stay."""
    if database.engine == "postgres":
        views = re.findall(r"CREATE OR REPLACE VIEW (\S+)", script)
        mark = f"Defined by SQL {hashlib.sha256(script.encode()).hexdigest()[:16]}"
        comments = "SELECT obj_description(to_regclass(name), 'pg_class') FROM unnest($1::text[]) AS name"
        if set(database.execute(comments, [views])) == {(mark,)}:
            return
        script += "".join(f";\nCOMMENT ON VIEW {view} IS '{mark}'" for view in views)
    database.execute(script)
