"""A Postgres server for the tests: the one that LINKORGS_TEST_POSTGRES names, or a throw-away one."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

HOW_TO_GET_ONE = (
    "no Postgres with pgvector: set LINKORGS_TEST_POSTGRES to a superuser's URL, "
    "or LINKORGS_TEST_POSTGRES_BIN to the folder that holds initdb, or install micromamba and run `make test`"
)
FAST_AND_LOCAL = (
    "-c listen_addresses=127.0.0.1 -c unix_socket_directories= "
    "-c fsync=off -c synchronous_commit=off -c full_page_writes=off"
)
# Other users of this machine can reach the port, and a superuser can run programs.
ACCESS = "host all postgres 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n"


class PostgresServer:
    def __init__(self, url: str) -> None:
        self.url = url
        self._databases: list[str] = []
        self._roles: list[str] = []

    def execute(self, statement: str) -> None:
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement)

    def create_database(self, options: str = "") -> str:
        """The URL of a new database, made with these CREATE DATABASE options."""
        name = f"linkorgs_test_{uuid4().hex[:12]}"
        self.execute(f"CREATE DATABASE {name} {options}")
        self._databases.append(name)
        return urlsplit(self.url)._replace(path=f"/{name}").geturl()

    def copy_database(self, url: str) -> str:
        return self.create_database(f"TEMPLATE {database_name(url)} STRATEGY file_copy")

    def drop_database(self, url: str) -> None:
        self.execute(f"DROP DATABASE {database_name(url)} WITH (FORCE)")
        self._databases.remove(database_name(url))

    def create_role(self) -> str:
        """The name of a new role with no privileges. Its password is its name."""
        name = f"linkorgs_test_{uuid4().hex[:12]}"
        self.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{name}'")
        self._roles.append(name)
        return name

    def clean_up(self) -> None:
        for name in self._databases:
            self.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        for name in self._roles:
            self.execute(f"DROP ROLE IF EXISTS {name}")


def database_name(url: str) -> str:
    return urlsplit(url).path.lstrip("/")


def as_role(url: str, role: str, password: str | None = None) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=f"{role}:{password or role}@{parts.netloc.rpartition('@')[2]}").geturl()


@contextmanager
def throw_away_server(binaries: Path) -> Iterator[str]:
    # Postgres refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="linkorgs-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program: str, *arguments: str) -> None:
            command = [binaries / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        password, port = uuid4().hex, free_port()
        Path(folder, "password").write_text(password)
        run(
            "initdb",
            "--username=postgres",
            "--pwfile=password",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--auth=trust",
            "--no-sync",
        )
        Path(folder, "data", "pg_hba.conf").write_text(ACCESS)
        run("pg_ctl", "-o", f"-p {port} {FAST_AND_LOCAL}", "-l", f"{folder}/log", "-w", "start")
        try:
            yield f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
