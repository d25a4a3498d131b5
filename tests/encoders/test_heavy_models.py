"""A model with a heavy encoder, in the matcher and in both engines' SQL."""

import json

import pyarrow as pa
import pytest
from support.duckdb_cli import run_script
from support.encoders import knowing_vectors, unlike_names
from support.models import small_model

from linkorgs_db.databases import open_database
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.installation.install import use_model
from linkorgs_db.matcher.linker import matcher_for
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.options import JoinOptions
from linkorgs_db.training.adapting.heavy_mix import assume_mix, calibrate
from linkorgs_db.training.adapting.trials import alias_join, empty_directory

PAIRS = unlike_names(150)
CALIBRATING, UNSEEN = PAIRS[:120], PAIRS[120:]
JOIN = "SELECT left_name, right_name, confidence FROM linkorgs_join('lefts', 'name', 'rights', 'name')"


@pytest.fixture(scope="module")
def trained():
    return calibrate(small_model(), knowing_vectors(PAIRS), alias_join(map(list, CALIBRATING), seed=0))


@pytest.fixture(scope="module")
def matcher(trained):
    return Matcher(trained.model, empty_directory)


def sides(pairs):
    """Five left names have no partner."""
    return pa.table({"name": [a for a, _ in pairs]}), pa.table({"name": [b for _, b in pairs[5:]]})


def linked(links):
    return set(zip(links["left_name"].to_pylist(), links["right_name"].to_pylist(), strict=True))


def test_it_links_names_that_the_default_cannot(trained, matcher):
    before, after = trained.scores["calibration aliases"]
    assert before.f_score(1) < 0.1 and after.f_score(1) > 0.9
    links = matcher.join(*sides(UNSEEN), JoinOptions())
    assert linked(links) == set(UNSEEN[5:])
    assert "embedding" in links["reason"].to_pylist()


def test_vectors_without_labels_get_a_usable_mix():
    given = knowing_vectors(PAIRS)
    matcher = Matcher(assume_mix(small_model(), given, given.encode(given.names)), empty_directory)
    assert linked(matcher.join(*sides(UNSEEN), JoinOptions())) == set(UNSEEN[5:])


def test_blocks_bind_its_neighbours(matcher):
    left, right = sides(UNSEEN)
    left = left.append_column("block", pa.array(["fr"] * 30))
    right = right.append_column("block", pa.array(["de"] * 10 + ["FR"] * 10 + [None] * 5))
    assert linked(matcher.join(left, right, JoinOptions(left_block="block", right_block="block"))) == set(
        UNSEEN[15:]
    )


def test_pairs_keep_their_rules(matcher):
    (a, b), (_, other) = UNSEEN[:2]
    left, right = pa.array([a, b, a, a, a, a]), pa.array([b, a, a, other, "N/A", None])
    match, swapped, same, unrelated, placeholder, null = matcher.probabilities(left, right).to_pylist()
    assert match == swapped and min(match, same) > 0.5 > unrelated
    assert (placeholder, null) == (0, None)
    explained = json.loads(matcher.explain(left[:1], right[:1])[0].as_py())
    assert explained["probability"] == match
    assert explained["heavy_encoder"]["cosine"] > 0.8 and explained["heavy_encoder"]["effect"] > 0


def test_embed_gives_the_heavy_vectors(matcher):
    name = UNSEEN[0][0]
    vector, blank = matcher.embed(pa.array([name, " "])).to_pylist()
    assert vector == pytest.approx(knowing_vectors(PAIRS).encode([name])[0].tolist(), abs=1e-6)
    assert blank is None


def test_a_name_without_a_vector_is_one_clear_line(matcher):
    with pytest.raises(LinkOrgsError, match=r"^the active model has no vector for 'Globex'.*$"):
        matcher.probabilities(pa.array(["Globex"]), pa.array([UNSEEN[0][0]]))


def test_sql_agrees_with_the_matcher_and_never_mixes_models(database_url, engine, cli, trained, matcher):
    with open_database(database_url) as database:
        use_model(database, trained.model, "heavy")
        for table, rows in zip(("lefts", "rights"), sides(UNSEEN), strict=True):
            database.execute(f"CREATE TABLE {table} (name text)")
            database.append(table, rows)
        if engine == "postgres":
            with pytest.raises(LinkOrgsError, match="has not been embedded"):
                database.execute(JOIN)
    if engine == "duckdb":
        for query in (JOIN, "SELECT linkorgs_match('a', 'b') > 0.5", "FROM linkorgs_dedupe('lefts', 'name')"):
            with pytest.raises(LinkOrgsError, match="heavy encoder, which needs Python"):
                run_script(query, database_url)
    for column in ("lefts.name", "rights.name"):
        assert cli("embed", column, "--db", database_url).code == 0

    expected = matcher.join(*sides(UNSEEN), JoinOptions())
    a, b = UNSEEN[5]
    with open_database(database_url) as database:
        links = database.fetch(JOIN)
        assert linked(links) == linked(expected)
        assert sorted(links["confidence"].to_pylist()) == pytest.approx(
            sorted(expected["confidence"].to_pylist()), abs=1e-3
        )
        probability = matcher.probabilities(pa.array([a]), pa.array([b]))[0].as_py()
        assert database.value("SELECT linkorgs_match($1, $2)", [a, b]) == pytest.approx(probability, abs=1e-3)
        explained = json.loads(database.value("SELECT linkorgs_explain($1, $2)::text", [a, b]))
        assert explained["heavy_encoder"]["kind"] == "vectors"

        # With its encoder out of reach, a model still runs on what is stored.
        settings = {**trained.model.settings["heavy_encoder"], "kind": "transfer", "pretrained": "/gone"}
        use_model(database, trained.model.replace(settings={"heavy_encoder": settings}), "away")
        assert linked(matcher_for(database).join(*sides(UNSEEN), JoinOptions())) == linked(expected)

        other = knowing_vectors(PAIRS, seed=1)
        use_model(database, assume_mix(small_model(), other, other.encode(other.names)), "other")
        assert matcher_for(database).embed(pa.array([a]))[0].as_py() == pytest.approx(
            other.encode([a])[0].tolist(), abs=1e-6
        )
        if engine == "postgres":
            with pytest.raises(LinkOrgsError, match="has not been embedded"):
                database.value("SELECT linkorgs_match($1, $2)", [a, b])
