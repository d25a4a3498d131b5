import pytest

import linkorgs_db


@pytest.fixture
def ask(database_url):
    """Run SQL as a user of either engine would, with ? for parameters."""
    connection = linkorgs_db.connect(database_url)
    mark = "%s" if database_url.startswith("postgres") else "?"

    def run(statement, *parameters):
        cursor = connection.execute(statement.replace("?", mark), parameters or None)
        return cursor.fetchall() if cursor.description else []

    yield run
    connection.close()


@pytest.fixture
def join(ask):
    """linkorgs_join on two lists of names, or of (name, extra) rows."""

    def run(left, right, options=""):
        for table, rows in (("lefts", left), ("rights", right)):
            ask(f"DROP TABLE IF EXISTS {table}")
            ask(f"CREATE TABLE {table} (name text, extra text)")
            values = [value for row in rows for value in (row if isinstance(row, tuple) else (row, None))]
            ask(f"INSERT INTO {table} VALUES " + ", ".join(["(?, ?)"] * len(rows)), *values)
        call = f"linkorgs_join('lefts', 'name', 'rights', 'name'{', ' if options else ''}{options})"
        return ask(f"SELECT left_name, right_name, confidence, reason FROM {call} ORDER BY 1, 2")

    return run
