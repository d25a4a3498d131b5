"""Runs a released commit's own code, taken from this repository's history."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

PARTS = ("loaders", "migrations", "sql", "udfs")


def released_python(commit, folder):
    """Gives a function that runs Python with that commit as `linkorgs_db`, and returns what it prints."""
    archive = subprocess.run(
        ["git", "archive", commit, "linkorgs_db", *PARTS], cwd=Path(__file__).parents[2], capture_output=True
    )
    if archive.returncode:
        pytest.xfail(f"this checkout lacks commit {commit}; run `git fetch --unshallow`")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    for part in PARTS:
        (folder / part).rename(folder / "linkorgs_db" / part)

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
