"""A job that is killed at a random moment leaves the old state or the new one, and a rerun completes."""

import random
import time

import pyarrow as pa
import pytest
from support.commands import KILLS, kill_after, run_process
from support.encoders import invented_word

from linkorgs_db.databases import open_database

UNLOAD, LOAD = ("unload", "own"), ("load", "aliases", "{file}")
# Each job, and what takes the database back to where it starts: commands, or SQL.
JOBS = {
    "load": (LOAD, [UNLOAD]),
    "cluster": (("cluster",), [UNLOAD, (*LOAD, "--no-cluster")]),
    "embed": (("embed", "firms.name"), ["DELETE FROM linkorgs.embeddings"]),
    "train": (
        ("train", "--name", "own", "--epochs", "1"),
        [
            "DELETE FROM linkorgs.model_files"
            " WHERE model_version <> (SELECT model_version FROM linkorgs.state)",
            "DELETE FROM linkorgs.models WHERE name = 'own'",
        ],
    ),
}
TABLES = [
    "sources",
    "alias_urls",
    "clusters",
    "cluster_names",
    "directory_keys",
    "embeddings",
    "models",
    "model_files",
]


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.slow
def test_kills_at_random_moments(database_url, cli, write_csv, job):
    rng = random.Random(1)
    owners = sorted({invented_word(rng) for _ in range(200)})
    rows = [(f"{owner} {trade}", f"{owner}.example") for owner in owners for trade in ("Bakery", "Bread")]
    file = write_csv("own", "alias,url", rows)

    def arguments(command):
        return [*(word.format(file=file) for word in command), "--db", database_url]

    def state():
        with open_database(database_url) as database, database.job():
            return [database.value(f"SELECT count(*) FROM linkorgs.{table}") for table in TABLES]

    def go_back():
        for step in JOBS[job][1]:
            if isinstance(step, str):
                with open_database(database_url) as database:
                    database.execute(step)
            else:
                assert cli(*arguments(step)).code == 0

    with open_database(database_url) as database:
        database.execute("CREATE TABLE firms (name text)")
        database.append("firms", pa.table({"name": [name for name, _ in rows]}))
    assert cli(*arguments(LOAD)).code == 0
    go_back()
    command, old, started = arguments(JOBS[job][0]), state(), time.perf_counter()
    assert run_process(*command).code == 0
    duration, new = time.perf_counter() - started, state()
    assert old != new
    for _ in range(KILLS):
        go_back()
        kill_after(rng.uniform(0.3, 1.05) * duration, *command)
        assert state() in (old, new)
        assert cli(*command).code == 0
        assert state() == new
