"""The examples in docs/sql.md and docs/python.md run as printed."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_sql_examples(database):
    setup, *queries = examples("sql.md", "sql")
    database.execute(setup)
    for query in queries:
        assert any("Acme Widgets, Inc." in row for row in database.execute(query))


def test_python_examples(capfd):
    scope = {}
    for example in examples("python.md", "python"):
        exec(example, scope)
    assert scope["links"]["right_name"].to_pylist() == ["Acme Widgets, Inc.", "Globex Corporation"]
    assert "Globex Corporation" in capfd.readouterr().out
