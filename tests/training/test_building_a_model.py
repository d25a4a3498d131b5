import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from linkorgs_db.directory import bundled
from linkorgs_db.embedded.matcher import Matcher
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.files import Model
from linkorgs_db.training import build
from linkorgs_db.training.mixing import network
from linkorgs_db.training.vocabulary.rules import model_with_rules

TRADES = {"Bakery": "Panificio", "Shipping": "Navigazione", "Timber": "Legname", "Printing": "Tipografia"}


@pytest.fixture
def corpus(tmp_path):
    rng = random.Random(0)

    def brand():
        return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(4)).title()

    rows = []
    for number in range(1200):
        name, (english, italian) = brand(), rng.choice(list(TRADES.items()))
        rows += [
            {"alias": alias, "url": f"firm{number}.example", "kind": "name"}
            for alias in (f"{name} {english}", f"{italian} {name}")
        ]
    (tmp_path / "training").mkdir()
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "training" / "firms.parquet")
    pq.write_table(
        pa.table({"name": [f"{brand()} Ltd" for _ in range(300)]}), tmp_path / "gleif_names.parquet"
    )
    return tmp_path


def test_a_new_model_learns_what_its_corpus_shows(corpus, monkeypatch, cli):
    monkeypatch.setattr(build, "trusted_translations", lambda *_: [])  # The teacher would be downloaded.
    monkeypatch.setattr(network, "STEPS", 150)
    result = cli("train", "--corpus", corpus, "--epochs", 3, "-o", corpus / "model")
    assert result.code == 0, result.err
    matcher = Matcher(Model.read(corpus / "model"), bundled.read_table)
    translated, stranger = matcher.probabilities(
        pa.array(["Zohuwi Timber"] * 2), pa.array(["Legname Zohuwi", "Cyjoxa Timber"])
    ).to_pylist()
    assert translated > 0.5 > stranger


def test_the_bundled_rules_are_those_of_the_lexicon():
    rules, shipped = model_with_rules(), Model.bundled()
    assert rules.settings["rules"] == shipped.settings["rules"]
    assert rules.tables["lexicon"] == shipped.tables["lexicon"]


def test_a_folder_that_is_no_corpus(tmp_path):
    with pytest.raises(LinkOrgsError, match="is not a corpus"):
        build.build_model(tmp_path, None, tmp_path)
