"""While `model use` or `init` runs, a reader neither fails nor mixes two models."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from support.models import small_model
from support.postgres_names import create_both, prepare

from linkorgs_db.databases import open_database
from linkorgs_db.installation.definitions import apply_definitions
from linkorgs_db.installation.install import initialise, use_model

PAIR = "'Acme Widgets Global', 'Acme Widget'"
TABLES = "'customers', 'name', 'suppliers', 'name'"
READERS = [
    "linkorgs_normalize('Globex Corp.')",
    "linkorgs_embed('Acme Widgets')",
    "linkorgs_resolve('Acme')",
    f"linkorgs_match({PAIR})",
    "linkorgs_match('ACME WIDGETS', 'Acme Widgets, Inc.')",
    f"linkorgs_explain({PAIR})",
    f"linkorgs_distance({PAIR})",
    f"linkorgs_join({TABLES}, min_confidence => 0)",
    f"linkorgs_join({TABLES}, algorithm => 'ml', max_distance => 2)",
    "linkorgs_dedupe('suppliers', 'name')",
    "linkorgs_search('Acme Widget', 'suppliers', 'name')",
]
EVERY_ANSWER = "SELECT " + ", ".join(f"ARRAY(SELECT answer::text FROM {call} AS answer)" for call in READERS)


@pytest.fixture
def models(bare_bundle):
    """Two that differ in their tables, and in each kind of setting that is written into functions."""
    settings = deepcopy(bare_bundle.settings)
    settings["networks"]["match"]["bias"] -= 1
    settings["rules"]["placeholders"].append("globex")
    settings["confidence"]["best"]["constant"] += 1
    settings["min_confidence"] = 0.3
    return bare_bundle, small_model(900).replace(settings=settings)


@pytest.fixture
def database(empty_database, models):
    initialise(empty_database)
    create_both(empty_database)
    prepare(empty_database)
    return empty_database


@pytest.fixture
def reader(database, empty_url):
    with open_database(empty_url) as reader:
        for connection in (database, reader):
            connection.execute("SET lock_timeout = '10s'")
        yield reader


@pytest.mark.parametrize("has_read", [False, True])
def test_a_snapshot_keeps_its_model(database, reader, models, has_read):
    before = database.execute(EVERY_ANSWER)
    reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    reader.execute(EVERY_ANSWER if has_read else "SELECT 1")
    use_model(database, models[1], "second")
    assert reader.execute(EVERY_ANSWER) == before
    reader.execute("COMMIT")
    assert reader.execute(EVERY_ANSWER) == database.execute(EVERY_ANSWER) != before


def test_an_open_transaction_moves_on_with_its_next_statement(database, reader, models):
    with reader.transaction():
        before = reader.execute(EVERY_ANSWER)
        use_model(database, models[1], "second")
        assert reader.execute(EVERY_ANSWER) == database.execute(EVERY_ANSWER) != before


def test_nobody_waits(database, reader, models):
    views = "SELECT FROM linkorgs.matches, linkorgs.unmatched, linkorgs.directory, linkorgs.edge_weights"
    with reader.transaction():
        before = reader.execute(f"{views}; {EVERY_ANSWER}")
        with database.job():
            initialise(database)
            use_model(database, models[1], "second")
            assert reader.execute(f"{views}; {EVERY_ANSWER}") == before


@pytest.mark.slow
def test_busy_readers_get_one_models_answers(database, reader, models):
    def switch():
        for model in [*reversed(models)] * 2:
            use_model(database, model, model.version)
            initialise(database)
            expected.append(database.execute(EVERY_ANSWER))

    expected, seen = [], []
    with ThreadPoolExecutor(1) as pool:
        switching = pool.submit(switch)
        while not switching.done():
            seen.append(reader.execute(EVERY_ANSWER))
            prepare(reader)
    switching.result()
    assert seen and all(answers in expected for answers in seen)


def test_every_function_that_depends_on_the_model_is_kept_by_model(database, models):
    shared = """
        SELECT oid, prosrc FROM pg_proc WHERE oid::regproc::text LIKE 'linkorgs%'
        AND proname NOT LIKE 'model%' AND prosrc NOT LIKE '%model_version INTO version%' ORDER BY oid"""
    before = database.execute(shared)
    with database.job():
        apply_definitions(database, models[1])
    assert database.execute(shared) == before
