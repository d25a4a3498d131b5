"""Each fault of a database gets one line, and no line shows a password."""

import resource
import socket
import subprocess

import duckdb
import psycopg
import pytest
from support.commands import LINKORGS, Result
from support.postgres import as_role

from linkorgs_db.databases import open_database
from linkorgs_db.errors import DatabaseError


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.mark.parametrize(
    "target",
    [
        "postgresql://ann:hunter2@127.0.0.1:{port}/db",
        "postgresql://ann:hunter@hunter@127.0.0.1:{port}/db",
        "postgresql://ann:hunter/hunter@127.0.0.1:{port}/db",
        "postgresql://ann:hunter%zz@127.0.0.1:{port}/db",
        "postgresql://ann:hunter2@[127.0.0.1:{port}/db",
        "postgresql://127.0.0.1:{port}/db?password=hunter2",
        "postgresql://127.0.0.1:{port}/db?password=hunter&hunter",
        "postgresql+psycopg://ann:hunter2@127.0.0.1:{port}/db",
        "postgresql:/ann:hunter2@127.0.0.1:{port}/db",
        "host=127.0.0.1 port={port} password=hunter2",
        "host=127.0.0.1 port={port} password=hunter hunter",
        "host=127.0.0.1 port={port} password='hunter",
    ],
)
def test_no_message_shows_a_password(cli, closed_port, monkeypatch, target):
    monkeypatch.setenv("PGPASSWORD", "hunter3")
    target = target.format(port=closed_port)
    assert "hunter" not in cli("init", "--db", target).refusal()
    assert "hunter" not in cli("status", "--db", "any.duckdb", target).refusal()
    assert "hunter" not in cli(target).refusal()
    assert "hunter" not in cli("match", target, target).refusal()
    monkeypatch.setenv("LINKORGS_DB", target)
    assert "hunter" not in cli("status").refusal() + cli("status", "--help").out


def test_a_wrong_password(postgres_server, cli):
    with psycopg.connect(postgres_server.url) as connection:
        if not connection.pgconn.used_password:
            pytest.skip("this server asks for no password")
        url = as_role(postgres_server.url, connection.info.user, "hunter2")
    refusal = cli("status", "--db", url).refusal()
    assert "password authentication failed" in refusal and "hunter" not in refusal


@pytest.mark.parametrize("engine", ["postgres"])
def test_a_dropped_connection(empty_database, empty_url):
    with pytest.raises(DatabaseError, match="connection to Postgres was lost"), empty_database.job():
        empty_database.execute("CREATE TABLE half (a int)")
        empty_database.execute("SELECT pg_terminate_backend(pg_backend_pid())")
    with open_database(empty_url) as database, database.job():
        assert database.value("SELECT to_regclass('half')") is None


def test_a_missing_file_is_not_created(tmp_path, cli):
    assert "no database at" in cli("status", "--db", tmp_path / "typo.duckdb").refusal()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["names.csv", "names.duckdb"])
def test_a_file_that_is_no_database(tmp_path, cli, name):
    (tmp_path / name).write_text("name\nAcme\n")
    assert "DuckDB database" in cli("init", "--db", tmp_path / name).refusal()
    assert (tmp_path / name).read_text() == "name\nAcme\n"


def test_a_locked_file(tmp_path, cli_process):
    with duckdb.connect(tmp_path / "busy.duckdb"):
        assert "in use by another process" in cli_process("init", "--db", tmp_path / "busy.duckdb").refusal()


def test_readers_share_a_file(tmp_path, cli_process):
    duckdb.connect(tmp_path / "shared.duckdb").close()
    with duckdb.connect(tmp_path / "shared.duckdb", read_only=True):
        assert cli_process("sql", "--db", tmp_path / "shared.duckdb", "SELECT 1 AS a").out == "a\n1\n"


def test_writing_to_a_read_only_database(empty_url):
    with open_database(empty_url, create=True):
        pass
    with (
        open_database(empty_url, read_only=True) as database,
        pytest.raises(DatabaseError, match="read.*only"),
    ):
        database.execute("CREATE TABLE t (a int)")


def test_a_file_that_cannot_grow(tmp_path):
    path = tmp_path / "full.duckdb"
    done = subprocess.run(
        [*LINKORGS, "init", "--db", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)),
        capture_output=True,
        text=True,
    )
    assert "too large" in Result(done.returncode, done.stdout, done.stderr).refusal()
    with open_database(str(path)) as database:
        assert not database.has_table("state")
