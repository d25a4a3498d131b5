"""Behind PgBouncer in transaction mode, the next client finds the session as it was."""

import psycopg
import pyarrow as pa
import pytest
from support.models import small_model
from support.pgbouncer import pooled
from support.postgres import database_name
from support.postgres_names import CUSTOMERS, LINKS, SUPPLIERS, create_both

import linkorgs_db
from linkorgs_db.databases import open_database

STATE = """
    SELECT 'session ' || pg_backend_pid()
    UNION ALL SELECT name || ' = ' || setting FROM pg_settings WHERE setting IS DISTINCT FROM reset_val
        -- PgBouncer sets these for each client. A library's settings appear when it is loaded.
        AND source = 'session' AND name NOT IN ('application_name', 'client_encoding')
    UNION ALL SELECT 'cursor ' || name FROM pg_cursors WHERE is_holdable
    UNION ALL SELECT 'prepared ' || statement FROM pg_prepared_statements
    UNION ALL SELECT 'temporary ' || relname FROM pg_class WHERE relpersistence = 't'
    UNION ALL SELECT 'lock ' || objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
"""


@pytest.fixture
def url(empty_url, bare_bundle):
    with pooled(empty_url) as url:
        yield url


def left_behind(url):
    with psycopg.connect(url, autocommit=True) as other:
        return [line for (line,) in other.execute(STATE)]


@pytest.mark.parametrize("schema", ["public", "Name Tools"])
def test_no_command_leaves_anything(url, cli, tmp_path, schema):
    before = left_behind(url)
    small_model(400).write(tmp_path / "other")
    with open_database(url) as database:
        create_both(database)
        database.execute("CREATE TABLE known AS SELECT 'Acme' AS alias, 'acme.example' AS url")
    assert cli("init", "--function-schema", schema, "--db", url).code == 0
    for command in [
        ["status"],
        ["match", "customers", "suppliers"],
        ["match", "customers", "suppliers", "--into", "linked"],
        ["dedupe", "suppliers"],
        ["override", "accept", "Initech Software", "Umbrella Pharmaceuticals"],
        ["link", "add", "v", "customers.name", "suppliers.name"],
        ["link", "refresh", "--full"],
        ["link", "list"],
        ["override", "remove", "Initech Software", "Umbrella Pharmaceuticals"],
        ["sql", "SELECT linkorgs_refresh('v')"],
        ["sql", "VACUUM customers"],
        ["embed", "suppliers.name"],
        ["load", "aliases", "known"],
        ["model", "use", tmp_path / "other"],
        ["model", "list"],
        ["link", "drop", "v"],
    ]:
        result = cli(*command, "--db", url)
        assert (result.code, left_behind(url)) == (0, before), (command, result.err)
    for command in [
        ["sql", "SELECT linkorgs_normalize('a'); COMMIT; SELECT 1 / 0"],
        ["match", "customers", "suppliers", "--on", "missing", "--into", "failed"],
    ]:
        cli(*command, "--db", url).refusal()
        assert left_behind(url) == before, command
    assert cli("uninstall", "--force", "--db", url).code == 0
    assert left_behind(url) == before


def test_python_leaves_nothing(url, cli):
    before = left_behind(url)
    assert cli("init", "--db", url).code == 0
    linked = linkorgs_db.match(pa.table({"name": CUSTOMERS}), pa.table({"name": SUPPLIERS}), db=url)
    assert linked["right_name"][0].as_py() == LINKS[0][1]
    with linkorgs_db.connect(url, read_only=True) as connection:
        for _ in range(9):  # psycopg would prepare a statement that it sees this often.
            assert connection.execute("SELECT linkorgs_normalize('Acme')").fetchall() == [("acme",)]
        write = "INSERT INTO linkorgs.folds VALUES ('x') RETURNING 1"
        for attempt in [
            lambda: connection.execute(write),
            lambda: connection.cursor().executemany(write, [()]),
            lambda: list(connection.cursor().stream(write)),
            lambda: connection.cursor().copy("COPY linkorgs.folds FROM STDIN").__enter__(),
        ]:
            with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
                attempt()
        assert left_behind(url) == before


def test_a_stream_holds_no_cursor_beyond_its_transaction(url):
    with open_database(url) as database:
        for _ in database.batches("SELECT 1"):
            assert database.value("SELECT count(*) FROM pg_cursors WHERE is_holdable") == 0


def test_a_server_that_reads_backslashes_as_escapes(empty_url, postgres_server, url, cli):
    postgres_server.execute(
        f"ALTER DATABASE {database_name(empty_url)} SET standard_conforming_strings = off"
    )
    before = left_behind(url)
    with open_database(url) as database:
        assert database.value(r"SELECT 'a\n'") == r"a\n"
    assert left_behind(url) == before
