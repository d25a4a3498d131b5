"""`linkorgs model list` and `use`."""

import csv
import io

import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.installation.install import initialise, use_model
from linkorgs_db.model import store


@pytest.fixture
def other(small, tmp_path):
    model = small.replace(tables={"grams": small.tables["grams"].slice(0, 9)}, vectors=small.vectors[:9])
    model.write(tmp_path / "other")
    return model


@pytest.fixture
def database(empty_database, small_bundle):
    initialise(empty_database)
    return empty_database


def test_switching_there_and_back(database, empty_url, cli, small, other, tmp_path):
    def active():
        rows = csv.DictReader(io.StringIO(cli("model", "list", "--db", empty_url).out))
        return {row["name"]: row["active"] == "true" for row in rows}

    assert cli("model", "use", tmp_path / "other", "--db", empty_url).code == 0
    assert active() == {"bundled": False, "other": True}
    assert store.active_model(database).files() == other.files()
    assert database.value("SELECT count(*) FROM linkorgs.grams") == 9

    assert cli("model", "use", "bundled", "--db", empty_url).code == 0
    assert active() == {"bundled": True, "other": False}
    assert store.find(database, "other")[0].version == store.find(database, other.version)[0].version


def test_bad_models_change_nothing(database, empty_url, cli, small, other, tmp_path):
    assert "neither" in cli("model", "use", "nothing", "--db", empty_url).refusal()
    assert "not a model" in cli("model", "use", tmp_path, "--db", empty_url).refusal()
    (tmp_path / "other" / "vectors.npy").write_bytes(b"cut")
    assert "damaged" in cli("model", "use", tmp_path / "other", "--db", empty_url).refusal()
    assert store.active_model(database).version == small.version

    store.save(database, other, "other")
    database.execute("UPDATE linkorgs.model_files SET content = 'x' WHERE file_name = 'grams.parquet'")
    with pytest.raises(LinkOrgsError, match="damaged"):
        use_model(database, *store.find(database, "other"))
    assert store.active_model(database).version == small.version
