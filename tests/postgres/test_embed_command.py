"""`linkorgs embed`, on both engines."""

import pyarrow as pa
import pytest
from support.postgres_names import SUPPLIERS, create

from linkorgs_db.databases import open_database
from linkorgs_db.matcher import embeddings


@pytest.fixture(params=["duckdb", "postgres"])
def engine(request):
    return request.param


def stored(url):
    with open_database(url) as database:
        return dict(database.execute("SELECT name, CAST(vector AS real[]) FROM linkorgs.embeddings"))


def test_it_resumes_and_skips_what_is_current(database_url, cli, matcher, monkeypatch, engine):
    with open_database(database_url) as database:
        create(database, '"My Suppliers"', [*SUPPLIERS, SUPPLIERS[0], None])
    command = ["embed", '"My Suppliers".NAME', "--db", database_url]
    embed, batches = type(matcher).embed, []

    def stop_at_the_second_batch(self, names):
        batches.append(names)
        if len(batches) == 2:
            raise embeddings.LinkOrgsError("stopped")
        return embed(self, names)

    monkeypatch.setattr(type(matcher), "embed", stop_at_the_second_batch)
    monkeypatch.setattr(embeddings, "NGRAM_BATCH", 2)
    monkeypatch.setattr(embeddings, "PROFILE_BATCH", 3)
    assert "stopped" in cli(*command).refusal()
    assert len(stored(database_url)) == 2
    profiles = " and {} profiles" if engine == "postgres" else ""
    assert f"Stored 1 vectors{profiles.format(4)}." in cli(*command).err
    assert f"Stored 0 vectors{profiles.format(0)}." in cli(*command).err
    assert f"Stored 3 vectors{profiles.format(4)}." in cli(*command, "--recompute").err
    expected = matcher.embed(pa.array(SUPPLIERS[:3])).to_pylist()
    assert stored(database_url) == dict(zip(SUPPLIERS[:3], map(pytest.approx, expected), strict=True))
    assert "expected TABLE.COLUMN" in cli("embed", "suppliers", "--db", database_url).refusal()
    assert "has no column" in cli("embed", '"My Suppliers".x', "--db", database_url).refusal()


def test_the_directory(database_url, cli, engine):
    with open_database(database_url) as database:
        database.execute("DELETE FROM linkorgs.aliases WHERE alias NOT LIKE 'International Bu%'")
        aliases = {alias for (alias,) in database.execute("SELECT alias FROM linkorgs.aliases")}
        database.execute("INSERT INTO linkorgs.aliases VALUES (-1, 'Unloaded Later')")
    assert cli("embed", "--db", database_url).code == 0
    with open_database(database_url) as database:
        database.execute("DELETE FROM linkorgs.aliases WHERE alias_id = -1")
    assert cli("embed", "--db", database_url).code == 0
    assert stored(database_url).keys() == aliases
    if engine == "postgres":
        with open_database(database_url) as database:
            database.execute("SET enable_sort = off")
            plan = database.execute(
                "EXPLAIN SELECT name FROM linkorgs.embeddings WHERE encoder = $1 AND stored_by IS NULL "
                "ORDER BY vector::vector(128) <=> linkorgs_embed('IBM') LIMIT 1",
                [database.value("SELECT model_version FROM linkorgs.state")],
            )
        assert "embeddings_directory" in str(plan)
