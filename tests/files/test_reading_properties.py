"""Fuzzing of the delimited reader and writer."""

import contextlib
import csv
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files import delimited
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.reading import open_table, read_table
from linkorgs_db.files.writing import write_table

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
AWKWARD = "ab ,;\t|\"'=+-@\r\n1.é中\ufeff\xa0\u2028"
cells = st.text(AWKWARD, max_size=6)
rows = st.lists(st.tuples(st.text("xyz", min_size=1, max_size=2), cells, cells), max_size=12)
UTF8 = ReadOptions(encoding="utf-8")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "a.csv"


def outcome(path, options):
    try:
        with open_table(path, options) as file:
            table = file.read()
            return table.to_pydict(), table.num_rows and file.place(table.num_rows - 1)
    except LinkOrgsError as error:
        return str(error)


@seeded
@given(rows, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_standard_csv_is_read_exactly(path, rows, delimiter, quoting):
    # A leading apostrophe may be the formula guard, which the next test covers.
    rows = [tuple(cell.lstrip("'") for cell in row) for row in rows]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([("id", "name", "note"), *rows])
    assert [tuple(cell or "" for cell in row.values()) for row in read_table(path).to_pylist()] == rows


@seeded
@given(rows, st.sampled_from([["name"], ["id", "name", "note"]]))
def test_what_is_written_reads_back(path, rows, columns):
    records = [{"id": key, "name": name or None, "note": note or None} for key, name, note in rows]
    table = pa.Table.from_pylist(records, pa.schema((column, pa.string()) for column in columns))
    write_table(table, path)
    assert read_table(path).equals(table)


@seeded
@given(
    st.sampled_from(["name\n", "id,name\n", "id, name\r\n", ""]),
    st.text('ab ,,"\n\n\r', max_size=40),
    st.integers(1, 30),
)
def test_neither_arrow_nor_the_block_size_changes_the_result(path, header, body, block_size):
    path.write_bytes((header + body).encode())
    with mock.patch.object(delimited.DelimitedFile, "_parse_regular", return_value=None):
        expected = outcome(path, UTF8)
    with mock.patch.object(delimited, "BLOCK_CHARACTERS", block_size):
        assert outcome(path, UTF8) == expected


@seeded
@given(
    st.sampled_from(
        [b"", b"name\n", b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04", b"PAR1\x15", b'{"a":', b"sep="]
    ),
    st.binary(),
)
def test_any_bytes_give_a_table_or_one_line(path, opening, body):
    path.write_bytes(opening + body)
    with contextlib.suppress(LinkOrgsError):
        read_table(path).validate(full=True)
