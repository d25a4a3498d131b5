"""`linkorgs embed`: store what can be worked out about a column's names ahead of time.

Each batch is committed by itself, so a run that is stopped loses one batch, and the next skips the rest.
"""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.engines.database import Database
from linkorgs_db.engines.state import require_state
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import find_column
from linkorgs_db.limits import check_names
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.progress import progress, report
from linkorgs_db.templates import quote_identifier

NGRAM_BATCH = 50_000
# A transformer embeds tens of names a second.
HEAVY_BATCH = 2_000
PROFILE_BATCH = 100_000
MOST_INDEXED_DIMENSIONS = 2000


@dataclass(frozen=True)
class NameColumn:
    """`table` is quoted. `role` is who the stored rows belong to, and None for the directory's."""

    table: str
    column: str
    role: str | None


def directory_column(database: Database) -> NameColumn:
    if not _owns_embeddings(database):
        raise LinkOrgsError(
            "only the role that ran `linkorgs init` can embed the directory; give TABLE.COLUMN"
        )
    return NameColumn(database.table(f"{database.own_schema}.aliases"), "alias", None)


def user_column(database: Database, table: str, column: str) -> NameColumn:
    quoted = database.table(table)
    role = database.value("SELECT quote_ident(current_user)") if database.engine == "postgres" else "duckdb"
    return NameColumn(quoted, find_column(database.columns(quoted), column, table), role)


def store_vectors(
    database: Database, matcher: Matcher, source: NameColumn, *, recompute: bool = False
) -> int:
    """Embed the names that have no vector from the active encoder, and return how many."""
    heavy = matcher.model.settings.get("heavy_encoder")
    encoder = heavy["identity"] if heavy else matcher.model.version
    scope = {"table": source.table, "column": source.column, "role": source.role, "encoder": encoder}
    with database.transaction():
        database.execute(database.render("embeddings/forget.sql", recompute=recompute, **scope))
        missing = database.fetch(database.render("embeddings/missing.sql", **scope))["name"]
        check_names(missing, lambda _: f"{source.table}.{source.column}")
    size = HEAVY_BATCH if heavy else NGRAM_BATCH
    stored = 0
    with progress("Embedding", len(missing), "names") as advance:
        for start in range(0, len(missing), size):
            names = missing.slice(start, size)
            rows = pa.table({"name": names, "vector": matcher.embed(names)})
            stored += _insert(database, rows.filter(pc.is_valid(rows["vector"])), encoder, source.role)
            advance(len(names))
    dimensions = heavy["dimensions"] if heavy else matcher.model.vectors.shape[1]
    if database.engine == "postgres":
        _index(database, dimensions, encoder, source.role)
    return stored


def store_profiles(database: Database, source: NameColumn, *, recompute: bool = False) -> int:
    """What `linkorgs_prepare` does, a batch at a time. Returns how many names were profiled."""
    arguments = [source.table, source.column]
    if recompute:
        schema = quote_identifier(require_state(database).function_schema)
        database.execute(f"SELECT {schema}.linkorgs_unprepare($1, $2)", arguments)
    stored, remaining = 0, 1
    with progress("Profiling", None, "names") as advance:
        while remaining:
            with database.transaction():
                query = f"SELECT added, remaining FROM linkorgs.prepare_names($1, $2, {PROFILE_BATCH})"
                added, remaining = database.execute(query, arguments)[0]
            stored += added
            advance(added)
    return stored


def _insert(database: Database, rows: pa.Table, encoder: str, role: str | None) -> int:
    # By way of a temporary table, since Postgres refuses COPY into a table with row-level security.
    with database.transaction():
        database.execute(
            "CREATE TEMP TABLE linkorgs_vectors AS SELECT name, vector FROM linkorgs.embeddings LIMIT 0"
        )
        database.append("linkorgs_vectors", rows)
        database.execute(database.render("embeddings/store.sql"), [encoder, role])
        database.execute("DROP TABLE linkorgs_vectors")
    return len(rows)


def _index(database: Database, dimensions: int, encoder: str, role: str | None) -> None:
    if dimensions > MOST_INDEXED_DIMENSIONS:
        report(f"No HNSW index was built: pgvector indexes at most {MOST_INDEXED_DIMENSIONS:,} dimensions.")
    elif _owns_embeddings(database):
        with database.job():
            database.execute(
                database.render("embeddings/index.sql", dimensions=dimensions, encoder=encoder, role=role)
            )


def _owns_embeddings(database: Database) -> bool:
    query = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'linkorgs.embeddings'::regclass"
    return database.engine == "duckdb" or bool(database.value(query))
