import itertools
import re

import pyarrow as pa
import pytest


@pytest.fixture
def ask(sql):
    """Run SQL with ? for parameters."""

    def run(statement, *parameters):
        numbers = itertools.count(1)
        return sql.execute(re.sub(r"\?", lambda _: f"${next(numbers)}", statement), parameters)

    return run


@pytest.fixture
def join(sql):
    """linkorgs_join on two lists of names, or of (name, extra) rows."""

    def run(left, right, options=""):
        for table, rows in (("lefts", left), ("rights", right)):
            sql.execute(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} (name text, extra text)")
            names, extras = zip(
                *(row if isinstance(row, tuple) else (row, None) for row in rows), strict=True
            )
            sql.append(table, pa.table({"name": names, "extra": pa.array(extras, pa.string())}))
        call = f"linkorgs_join('lefts', 'name', 'rights', 'name'{', ' if options else ''}{options})"
        return sql.execute(f"SELECT left_name, right_name, confidence, reason FROM {call} ORDER BY 1, 2")

    return run
