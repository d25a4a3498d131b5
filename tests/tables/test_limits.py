"""Input at and past the limits, in a process that is short of memory and time."""

import resource
import subprocess
import sys

import pytest

from linkorgs_db.limits import MAX_COLUMNS, MAX_NAME_LENGTH, MAX_ROW_LENGTH

MEMORY_BYTES, CPU_SECONDS = 2 << 30, 30
TEN_MEGABYTES = 10_000_000


def cap_resources():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.fixture
def match(tmp_path):
    def match(content):
        (tmp_path / "left.csv").write_text(content)
        (tmp_path / "right.csv").write_text("name\nZorblax Hydraulics\n")
        command = [sys.executable, "-m", "linkorgs_db", "match", "left.csv", "right.csv", "--threads", "2"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=cap_resources)

    return match


PAST_THE_LIMITS = {
    "long name": (lambda: "name\nAcme\n" + "x" * TEN_MEGABYTES, "line 3: 'xxx"),
    "NUL": (lambda: "name\nAcme\nGlobex\0\n", "line 3: 'Globex\\x00' holds a NUL"),
    "endless row": (lambda: "name\nAcme\n" + "x" * (MAX_ROW_LENGTH + 500_000), "line 3: the row is over"),
    "endless later row": (
        lambda: "name\n" + "Acme\n" * 99_999 + "x" * (MAX_ROW_LENGTH + 1),
        "line 100001: the row",
    ),
    "endless quote": (lambda: 'id,name\n1,"Acme\n' + "2,Globex\n" * 500_000, "line 2: a quote"),
    "columns": (lambda: "name" + ",x" * MAX_COLUMNS, "columns"),
}


@pytest.mark.parametrize("case", PAST_THE_LIMITS)
def test_past_a_limit_comes_one_line_that_names_the_row(match, case):
    content, message = PAST_THE_LIMITS[case]
    result = match(content())
    assert result.returncode == 1
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert len(result.stderr) < 300


def test_the_longest_name_and_a_huge_cell_pass_through(match):
    name = " ".join(f"w{number}" for number in range(1000))[:MAX_NAME_LENGTH]
    result = match(f"name,note\n{name},{'y' * TEN_MEGABYTES}\n")
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines()[1].startswith(f"{name},{'y' * TEN_MEGABYTES},")
