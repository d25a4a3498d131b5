"""What `init` needs of a Postgres database, and what to ask an administrator for when it is missing."""

from linkorgs_db.engines.postgres import Postgres
from linkorgs_db.errors import DatabaseError, LinkOrgsError
from linkorgs_db.templates import quote_identifier

OLDEST_SERVER = 15
OLDEST_PGVECTOR = [0, 5]


def check_server(database: Postgres) -> None:
    if database.connection.info.server_version < OLDEST_SERVER * 10_000:
        raise LinkOrgsError(f"linkorgs-db needs Postgres {OLDEST_SERVER} or newer")
    encoding = database.value("SHOW server_encoding")
    if encoding != "UTF8":
        raise LinkOrgsError(f"linkorgs-db needs a database with encoding UTF8, and this one has {encoding}")
    _require_schema_rights(database, "linkorgs")
    _require_pgvector(database)


def place_functions(database: Postgres, schema: str | None) -> None:
    """Record where the public functions go. Installed ones are moved, so views on them survive."""
    current = database.value("SELECT function_schema FROM linkorgs.state")
    schema = schema or current
    _require_schema_rights(database, schema, ", or choose another schema with --function-schema")
    if not _schema_exists(database, schema):
        database.execute(f"CREATE SCHEMA {quote_identifier(schema)}")
    if schema != current:
        for (signature,) in database.execute(database.render("schema/function_signatures.sql")):
            database.execute(f"ALTER FUNCTION {signature} SET SCHEMA {quote_identifier(schema)}")
        database.execute("UPDATE linkorgs.state SET function_schema = $1", [schema])


def _require_pgvector(database: Postgres) -> None:
    if database.vector_schema() is None:
        if not database.value("SELECT count(*) FROM pg_available_extensions WHERE name = 'vector'"):
            raise LinkOrgsError("this server lacks pgvector; ask an administrator to install it")
        try:
            database.execute("CREATE EXTENSION vector")
        except DatabaseError as error:
            raise LinkOrgsError(
                f"pgvector is not enabled here ({error}); "
                "ask an administrator to run `CREATE EXTENSION vector;`"
            ) from error
    version = database.value("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    if [int(part) for part in version.split(".")[:2]] < OLDEST_PGVECTOR:
        raise LinkOrgsError(
            f"pgvector {version} is too old; ask an administrator to run `ALTER EXTENSION vector UPDATE;`"
        )
    schema = database.vector_schema() or ""
    if not database.value("SELECT has_schema_privilege($1::text, 'USAGE')", [schema]):
        raise _ask_for(database, f"GRANT USAGE ON SCHEMA {quote_identifier(schema)} TO")


def _require_schema_rights(database: Postgres, schema: str, alternative: str = "") -> None:
    if _schema_exists(database, schema):
        if not database.value("SELECT has_schema_privilege($1::text, 'CREATE')", [schema]):
            raise _ask_for(database, f"GRANT CREATE ON SCHEMA {quote_identifier(schema)} TO", alternative)
    elif not database.value("SELECT has_database_privilege(current_database(), 'CREATE')"):
        raise _ask_for(database, f"CREATE SCHEMA {quote_identifier(schema)} AUTHORIZATION", alternative)


def _schema_exists(database: Postgres, schema: str) -> bool:
    return bool(database.value("SELECT count(*) FROM pg_namespace WHERE nspname = $1", [schema]))


def _ask_for(database: Postgres, statement: str, alternative: str = "") -> LinkOrgsError:
    role = quote_identifier(database.value("SELECT current_user"))
    return LinkOrgsError(f"permission denied; ask an administrator to run `{statement} {role};`{alternative}")
