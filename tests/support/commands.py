"""Ways to run the `linkorgs` command."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

LINKORGS = [sys.executable, "-m", "linkorgs_db"]
# How often each test of a killed job kills it, on each engine.
KILLS = int(os.environ.get("LINKORGS_TEST_KILLS", 1))


class Result(NamedTuple):
    code: int
    out: str
    err: str

    def refusal(self) -> str:
        """The one line that a failed command must print, and nothing else."""
        assert self.code != 0, self
        assert len(self.err.splitlines()) == 1, self.err
        return self.err


def run_process(*arguments: object, stdin: bytes = b"") -> Result:
    done = subprocess.run([*LINKORGS, *map(str, arguments)], input=stdin, capture_output=True, timeout=300)
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def start_process(*arguments: object) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen([*LINKORGS, *map(str, arguments)], stdout=pipe, stderr=pipe, text=True)


def kill_after(seconds: float, *arguments: object) -> None:
    with start_process(*arguments) as process:
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        process.kill()
