import hashlib
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import Model
from linkorgs_db.training import build, manifest
from linkorgs_db.training.mixing import network
from linkorgs_db.training.rebuild import with_vocabulary
from linkorgs_db.training.vocabulary import rules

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
    matcher = Matcher(Model.read(corpus / "model"))
    translated, stranger = matcher.probabilities(
        pa.array(["Zohuwi Timber"] * 2), pa.array(["Legname Zohuwi", "Cyjoxa Timber"])
    ).to_pylist()
    assert translated > 0.5 > stranger


def test_the_bundled_model_has_the_lexicon_as_it_stands():
    shipped = Model.bundled()
    compiled = with_vocabulary(shipped)
    assert compiled.settings["rules"] == shipped.settings["rules"], "run `make lexicon`"
    assert compiled.tables == shipped.tables, "run `make lexicon`"


def test_a_new_abbreviation_and_legal_form_take_effect_without_training(monkeypatch):
    added = {
        "abbreviations": [{"word": "qwx", "expansion": "quarry works"}],
        "legal_forms": [{"word": "Z.q.o.", "canonical": "", "position": "end"}],
    }
    vocabulary = rules.vocabulary
    monkeypatch.setattr(rules, "vocabulary", lambda name: vocabulary(name) + added.get(name, []))
    names = pa.array(["Halden QWX Z.Q.O.", "Halden Quarry Works"])
    before, after = (
        Matcher(model).normalize(names) for model in (Model.bundled(), with_vocabulary(Model.bundled()))
    )
    assert before[0] != before[1] == after[0] == after[1]


def test_a_training_file_that_differs_from_the_manifest_is_refused(tmp_path, monkeypatch):
    (tmp_path / "firms.parquet").write_bytes(b"rows")
    listed = (
        f"file,origin,version,sha256\ncorpus/firms.parquet,here,1,{hashlib.sha256(b'rows').hexdigest()}\n"
    )
    monkeypatch.setattr(manifest, "MANIFEST", tmp_path / "manifest.csv")
    manifest.MANIFEST.write_text(listed)
    manifest.check({"corpus": tmp_path})
    (tmp_path / "firms.parquet").write_bytes(b"other rows")
    with pytest.raises(LinkOrgsError, match="corpus/firms.parquet has checksum"):
        manifest.check({"corpus": tmp_path})


def test_a_folder_that_is_no_corpus(tmp_path):
    with pytest.raises(LinkOrgsError, match="is not a corpus"):
        build.build_model(tmp_path, None, tmp_path)
