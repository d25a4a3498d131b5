"""Parses the command line, runs one command, and turns what goes wrong into one line."""

import gc
import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import NoReturn

from linkorgs_db import __version__
from linkorgs_db.cli import commands
from linkorgs_db.cli.passwords import hide_passwords
from linkorgs_db.cli.startup import COMMANDS_WITHOUT_PANDAS, hide_pandas_from_arrow
from linkorgs_db.discovery import modules_in
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.interrupts import Stopped, prompt_interrupts
from linkorgs_db.progress import report

FAILED = 1
MISUSED = 2


class UsageError(LinkOrgsError):
    pass


class OneLineParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def build_parser() -> ArgumentParser:
    parser = OneLineParser(
        prog="linkorgs", description="Link organization names in files, DuckDB or Postgres."
    )
    parser.add_argument("--version", action="version", version=f"linkorgs {__version__}")
    subparsers = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for command in modules_in(commands):
        command.add_to(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        # Imports make many objects and no garbage, and collecting among them slows a short command.
        gc.set_threshold(100_000)
        # After a failed write, a library's half-written file fails again as it is collected.
        sys.unraisablehook = lambda _: None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal's code page may lack a name's letters.
    try:
        with prompt_interrupts():
            options = build_parser().parse_args(arguments or ["--help"])
            if argv is None and options.command in COMMANDS_WITHOUT_PANDAS:  # Only in a process of our own.
                hide_pandas_from_arrow()
            if argv is None and getattr(options, "threads", None):
                import pyarrow

                pyarrow.set_cpu_count(options.threads)
            options.run(options)
            sys.stdout.flush()
    except Stopped as stopped:
        report("linkorgs: interrupted")
        return stopped.exit_status
    except BrokenPipeError:
        _settle_output()  # The reader has what it wanted.
    except (LinkOrgsError, OSError, MemoryError) as error:
        report(f"linkorgs: {' '.join(hide_passwords(_describe(error), arguments).splitlines())}")
        _settle_output()
        return MISUSED if isinstance(error, UsageError) else FAILED
    return 0


def _settle_output() -> None:
    """Drop what standard output will not take, or Python would fail on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; try --memory-limit, or fewer --threads"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
