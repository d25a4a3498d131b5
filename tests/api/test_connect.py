"""`connect` and `install`."""

import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import psycopg
import pytest
from psycopg.rows import dict_row

import linkorgs_db
from linkorgs_db import LinkOrgsError

SAME = "SELECT linkorgs_match('Acme Inc', 'ACME') > 0.5 AS same"
on_duckdb = pytest.mark.parametrize("engine", ["duckdb"])


def works(connection):
    return connection.execute(SAME).fetchall() == [(True,)]


def test_connect_gives_the_engines_own_connection(database_url, engine):
    with linkorgs_db.connect(database_url, read_only=True) as connection:
        assert isinstance(connection, duckdb.DuckDBPyConnection if engine == "duckdb" else psycopg.Connection)
        assert works(connection) and works(connection.cursor())


def test_cursors_in_threads():
    with linkorgs_db.connect() as connection, ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: works(connection.cursor()), range(8)))


def test_install_writes_nothing_and_may_be_repeated(tmp_path):
    with duckdb.connect(tmp_path / "mine.duckdb") as connection:
        assert works(linkorgs_db.install(linkorgs_db.install(connection)))
        assert works(linkorgs_db.install(connection.cursor()))
    with duckdb.connect(tmp_path / "mine.duckdb", read_only=True) as connection:
        assert not connection.execute("FROM duckdb_functions() WHERE function_name ^@ 'linkorgs'").fetchall()
        assert works(linkorgs_db.install(connection))


@on_duckdb
def test_install_on_a_file_named_like_the_schema(duckdb_template, tmp_path, engine):
    (tmp_path / "linkorgs.duckdb").hardlink_to(duckdb_template)
    with linkorgs_db.install(duckdb.connect(tmp_path / "linkorgs.duckdb", read_only=True)) as connection:
        assert connection.execute("SELECT current_database()").fetchall() == [("linkorgs",)]
        connection.execute("CREATE TEMPORARY TABLE t AS SELECT 'Acme' AS name")
        assert len(connection.execute("FROM linkorgs_join('t', 'name', 't', 'name')").fetchall()) == 1


def test_functions_outlive_the_connection_that_registered_them(tmp_path):
    first, second = (linkorgs_db.connect(tmp_path / "two.duckdb") for _ in range(2))
    assert works(first)
    first.close()
    del first
    gc.collect()
    assert works(second)
    del second
    gc.collect()
    # Another process gets the file only if no cursor of ours still holds it.
    script = "import sys, duckdb; duckdb.connect(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, tmp_path / "two.duckdb"], check=True)


@pytest.mark.parametrize("engine", ["postgres"])
def test_install_on_a_psycopg_connection(database_url):
    with psycopg.connect(database_url, row_factory=dict_row, options="-c search_path=") as connection:
        assert linkorgs_db.install(connection).info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        assert connection.execute(SAME).fetchall() == [{"same": True}]


@pytest.mark.parametrize("engine", ["postgres"])
def test_postgres_needs_init(empty_url):
    with pytest.raises(LinkOrgsError, match="linkorgs init"):
        linkorgs_db.connect(empty_url)


def test_install_refuses_other_things():
    with pytest.raises(LinkOrgsError, match="DuckDB or psycopg 3"):
        linkorgs_db.install("file.duckdb")
