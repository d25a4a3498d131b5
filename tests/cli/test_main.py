"""What every command shares: help, errors, Ctrl-C and pipes."""

import re
import signal
import subprocess
import sys
import time
from argparse import _SubParsersAction
from pathlib import Path

import pytest
from support.commands import start_process

from linkorgs_db import __version__
from linkorgs_db.cli.main import build_parser

REFERENCE = Path(__file__).parents[2] / "docs" / "cli.md"


def commands_of(parser):
    groups = [action for action in parser._actions if isinstance(action, _SubParsersAction)]
    if not groups:
        yield parser
    for group in groups:
        for command in group.choices.values():
            yield from commands_of(command)


@pytest.mark.parametrize("command", list(commands_of(build_parser())), ids=lambda command: command.prog)
def test_every_command_and_option_is_documented(command):
    reference = REFERENCE.read_text()
    assert command.prog in reference
    assert command.format_help()
    options = set(re.findall(r"--[a-z][a-z-]*", " ".join(command._option_string_actions)))
    assert options - set(re.findall(r"--[a-z][a-z-]*", reference)) == set()


def test_help_imports_nothing_heavy():
    script = "import sys; from linkorgs_db.cli.main import build_parser; build_parser(); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not modules & {"alembic", "duckdb", "jinja2", "numpy", "psycopg", "pyarrow", "scipy", "torch"}


def test_version_and_bare_command(cli):
    assert cli("--version").out == f"linkorgs {__version__}\n"
    assert "match" in cli().out


@pytest.mark.parametrize(
    "arguments",
    [["nonsense"], ["init"], ["init", "--db", ""], ["sql", "1", "--threads", "0"], ["model"]],
)
def test_misuse_is_one_line(cli, arguments):
    result = cli(*arguments)
    assert result.code == 2 and "--help" in result.refusal()


def test_a_closed_pipe_ends_quietly():
    with start_process("sql", "FROM range(1000000)") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("engine", "endless"),
    [
        ("duckdb", "SELECT max(md5(a.i::text)) FROM range(1000000) a(i), range(1000000000) b(i)"),
        ("duckdb", "SELECT max(linkorgs_match('Acme ' || i, 'Apex ' || i)) FROM range(1000000000) t(i)"),
        ("postgres", "SELECT pg_sleep(600)"),
    ],
    ids=["query", "udf", "server"],
)
def test_ctrl_c_stops_a_statement(empty_database, empty_url, engine, endless):
    with start_process("sql", endless, *(["--db", empty_url] if engine == "postgres" else [])) as process:
        try:
            time.sleep(2)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30) == ("", "linkorgs: interrupted\n")
        finally:
            process.kill()
    assert process.returncode == 130


def test_ctrl_c_ends_code_that_will_not_stop():
    script = """
import hashlib
from linkorgs_db.interrupts import prompt_interrupts
with prompt_interrupts():
    print(flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 130
        finally:
            process.kill()
