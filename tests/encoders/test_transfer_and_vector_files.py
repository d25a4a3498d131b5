"""Pretrained models, users' own vectors, and distillation."""

import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.encoders import tiny_pretrained

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.model.encoders.base import unit_rows
from linkorgs_db.model.encoders.stored import heavy_encoder, with_encoder
from linkorgs_db.model.encoders.vector_file import read_vectors
from linkorgs_db.model.files import Model
from linkorgs_db.training.vocabulary.distill import nearest_entries


def test_a_pretrained_model_is_refused_once_its_weights_change(tmp_path):
    from linkorgs_db.model.encoders.transfer import TransferEncoder

    encoder = TransferEncoder(tiny_pretrained(tmp_path))
    model, vectors = with_encoder(Model.empty(), encoder), encoder.encode(["acme", "globex " * 280])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(heavy_encoder(model).encode(["acme", "globex " * 280]), vectors)
    tiny_pretrained(tmp_path, seed=1)
    with pytest.raises(LinkOrgsError, match="have changed"):
        heavy_encoder(model)


def test_a_cased_model_reads_capitals_as_prose(tmp_path):
    from linkorgs_db.model.encoders.transfer import TransferEncoder

    capitals, prose, lower = TransferEncoder(tiny_pretrained(tmp_path)).encode(
        ["ACME WORKS", "Acme Works", "acme works"]
    )
    assert capitals == pytest.approx(prose, abs=1e-6) and capitals != pytest.approx(lower, abs=1e-6)


def test_a_folder_without_a_model_is_refused(tmp_path):
    from linkorgs_db.model.encoders.transfer import TransferEncoder

    with pytest.raises(LinkOrgsError, match="cannot load the pretrained model"):
        TransferEncoder(str(tmp_path))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "linkorgs_db.model.encoders.transfer", raising=False)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(LinkOrgsError, match=r"linkorgs-db\[transfer\]"):
        heavy_encoder(Model.empty().replace(settings={"heavy_encoder": {"kind": "transfer"}}))


def read_text(tmp_path, text):
    (tmp_path / "vectors.csv").write_text(text)
    return read_vectors(tmp_path / "vectors.csv", ReadOptions())


def test_each_layout_gives_the_same_encoder(tmp_path):
    pq.write_table(
        pa.table({"name": ["NA", "Acme"], "vector": [[0, 2], [3, 4]]}), tmp_path / "vectors.parquet"
    )
    encoders = [
        read_vectors(tmp_path / "vectors.parquet", ReadOptions()),
        read_text(tmp_path, 'name,vector\nAcme,"[3, 4]"\nNA,"[0, 2]"\nAcme,"{3,4}"\n,\n'),
        read_text(tmp_path, "Name,V1,V2\n Acme ,3,4\nNA,0,2e0\n"),
    ]
    assert len({encoder.identity for encoder in encoders}) == 1
    restored = heavy_encoder(with_encoder(Model.empty(), encoders[0]))
    assert restored.identity == encoders[0].identity
    assert restored.encode(["Acme ", "NA"]) == pytest.approx(np.array([[0.6, 0.8], [0, 1]]))
    assert read_text(tmp_path, "name,V1,V2\nAcme,4,3\nNA,0,2\n").identity != restored.identity
    with pytest.raises(LinkOrgsError, match="no vector for 'Globex'"):
        restored.encode(["Globex"])


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("Globex,1 2 3", "has 3 numbers, not 2"),
        ("Globex,1 two", "not a list"),
        ("Globex,1 nan", "not a list"),
        ("Globex,1 1e99", "not a list"),
        ("Globex,", "not a list"),
        ("Globex,0 0", "all zeros"),
        ("Acme,2 1", "a different vector"),
    ],
)
def test_a_bad_vector_is_refused_by_line(tmp_path, row, complaint):
    with pytest.raises(LinkOrgsError, match=f"line 3: .*{complaint}"):
        read_text(tmp_path, f"name,vector\nAcme,1 2\n{row}\n")


def test_distillation_passes_over_an_entry_that_is_near_everything():
    words = unit_rows(np.eye(20, 21) + 2 * np.eye(21)[20])
    entries = unit_rows(np.vstack([np.eye(20, 21) + 0.4 * np.eye(21)[20], np.eye(21)[20]]))
    assert set((words @ entries.T).argmax(axis=1)) == {20}
    names = list(map(str, range(20)))
    rows = nearest_entries(names, words, [*names, "hub"], entries, np.zeros(21)).to_pylist()
    assert [row["english"] for row in rows if row["rank"] == 1] == names
