"""A real PgBouncer in transaction mode, whose clients all take turns on one server session."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
from support.postgres import free_port

# Debian puts it where only root's PATH looks.
PROGRAM = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
SETTINGS = """
[databases]
pooled = host={server.host} port={server.port} dbname={server.dbname} user={server.user} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 1
query_wait_timeout = 30
"""


@contextmanager
def pooled(url: str) -> Iterator[str]:
    """The URL of the same database through PgBouncer."""
    if not PROGRAM:
        pytest.skip("no pgbouncer: install it, on Debian with `apt-get install pgbouncer`")
    # PgBouncer refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    port, secret = free_port(), uuid4().hex
    with tempfile.TemporaryDirectory(prefix="linkorgs-pgbouncer-") as folder:
        if user:
            shutil.chown(folder, user)
        with psycopg.connect(url) as direct:
            password = f"password={direct.info.password}" if direct.info.password else ""
            Path(folder, "settings").write_text(
                SETTINGS.format(server=direct.info, password=password, port=port)
            )
        Path(folder, "users").write_text(f'"client" "{secret}"\n')
        with subprocess.Popen([PROGRAM, "--quiet", "settings"], cwd=folder, user=user) as process:
            try:
                while not _listens(port):
                    assert process.poll() is None, "pgbouncer did not start"
                    time.sleep(0.05)
                yield f"postgresql://client:{secret}@127.0.0.1:{port}/pooled"
            finally:
                process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
