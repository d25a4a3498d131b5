"""The models that a database holds."""

from pathlib import Path

import pyarrow as pa

from linkorgs_db.engines.database import Database
from linkorgs_db.engines.state import require_state
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.files import Model

BUNDLED = "bundled"


def stored_models(database: Database) -> pa.Table:
    require_state(database)
    return database.fetch(database.render("schema/stored_models.sql"))


def find(database: Database, reference: str) -> tuple[Model, str]:
    """The model, and its name, that a user means by `bundled`, a stored name or version, or a folder."""
    if reference == BUNDLED:
        return Model.bundled(), BUNDLED
    for stored in reversed(stored_models(database).to_pylist()):
        if reference in (stored["name"], stored["version"]):
            return load(database, stored["version"]), stored["name"]
    folder = Path(reference)
    if not folder.is_dir():
        raise LinkOrgsError(
            f"{reference!r} is neither a stored model nor a folder; see `linkorgs model list`"
        )
    return Model.read(folder), folder.resolve().name


def active_model(database: Database) -> Model:
    return load(database, require_state(database).model_version)


def load(database: Database, version: str) -> Model:
    bundled = Model.bundled()
    if version == bundled.version:
        return bundled
    query = f"SELECT file_name, content FROM {database.own_schema}.model_files WHERE model_version = $1"
    model = Model.from_files(dict(database.execute(query, [version])))
    if model.version != version:
        raise LinkOrgsError(f"the stored model {version} is damaged: its files have changed")
    return model


def save(database: Database, model: Model, name: str) -> None:
    """Store a model without using it. One that is stored already keeps its first name."""
    with database.job():
        if database.value("SELECT count(*) FROM linkorgs.models WHERE version = $1", [model.version]):
            return
        database.execute("INSERT INTO linkorgs.models (version, name) VALUES ($1, $2)", [model.version, name])
        for file_name, content in model.files().items():
            database.execute(
                "INSERT INTO linkorgs.model_files VALUES ($1, $2, $3)", [model.version, file_name, content]
            )


def activate(database: Database, model: Model) -> None:
    """Spread a model's files into the tables that SQL reads."""
    vectors = pa.FixedSizeListArray.from_arrays(model.vectors.reshape(-1), model.vectors.shape[1])
    tables = {**model.tables, "grams": model.tables["grams"].append_column("vector", vectors)}
    for name in ("folds", "lexicon", "words", "grams"):
        # Not TRUNCATE, which would show an empty table to readers whose snapshot is older.
        database.execute(f"DELETE FROM linkorgs.{name}")
        database.append(f"linkorgs.{name}", tables[name])
        database.execute(f"ANALYZE linkorgs.{name}")
    database.execute("UPDATE linkorgs.state SET model_version = $1", [model.version])
