"""The examples in docs/warehouse.md run as printed."""

import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "warehouse.md"


def test_the_examples_in_order(database, database_url, cli, monkeypatch):
    monkeypatch.setenv("LINKORGS_DB", database_url)
    for language, example in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(), re.DOTALL):
        if language == "sh":
            for line in example.splitlines():
                assert cli(*shlex.split(line)[1:]).code == 0, line
        elif language == "sql" or database.engine == "postgres":
            assert database.execute(example) or not example.startswith("SELECT"), example
