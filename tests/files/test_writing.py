import datetime
import decimal
import zipfile

import duckdb
import pyarrow as pa
import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text
from linkorgs_db.files.reading import read_table
from linkorgs_db.files.writing import check_output, write_table

RISKY = [
    "=cmd|' /C calc'!A0",
    "@Home",
    "+Plus Bank",
    "-A",
    "'=quoted",
    "{=A1}",
    "<r><t>x</t></r>",
    "A_x000D_B",
]


@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.csv.gz", "a.parquet", "a.xlsx"])
def test_each_format_reads_back_to_the_same_names(tmp_path, name):
    names = [*RISKY, "Acme, Inc.", 'A "B"', "two\nlines", " padded ", "中国", "NA", "http://a.example", None]
    table = pa.table({"id": ["007"] * len(names), "name": names})
    write_table(table, tmp_path / name)
    assert read_table(tmp_path / name).equals(table)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_csv_guards_formulas_but_not_numbers(capsys):
    write_table(
        pa.table({"=a": ["@Home", "-1,234.5", "+7", "-1+1", "x;=1"], "n": [-1.5, 2.0, None, 1e12, 0.25]})
    )
    lines = ["'=a,n", "'@Home,-1.5", '"-1,234.5",2', "+7,", "'-1+1,1000000000000", '"x;=1",0.25']
    assert capsys.readouterr().out.splitlines() == lines


def test_csv_takes_any_type(capsys):
    row = {
        "list": [1, 2],
        "money": decimal.Decimal("1.50"),
        "at": datetime.datetime(2024, 1, 2, 3),
        "raw": b"\xff",
    }
    write_table(pa.Table.from_pylist([row]))
    assert capsys.readouterr().out.splitlines()[1] == '"[1, 2]",1.50,2024-01-02 03:00:00,\\xff'


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_a_databases_odd_values_are_written(tmp_path, name):
    rows = duckdb.sql("SELECT DATE 'infinity' AS d, TIMESTAMP '-infinity' AS t, INTERVAL 1 DAY AS i")
    write_table(rows.to_arrow_table(), tmp_path / name)
    written = [as_text(column)[0].as_py() for column in read_table(tmp_path / name).columns]
    assert written == ["infinity", "-infinity", "0 months 1 days 0 seconds"]


def test_excel_has_numbers_dates_and_no_formulas(tmp_path):
    day = datetime.date(2024, 1, 2)
    table = {"name": ["=1+1"], "id": ["007"], "paid": ["-12.50"], "card": [4111111111111111111], "day": [day]}
    write_table(pa.table(table), path := tmp_path / "a.xlsx")
    assert read_table(path).to_pydict() == table | {"paid": [-12.5], "card": ["4111111111111111111"]}
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("column", [["x" * 40_000], pa.nulls(1_048_576)], ids=["long", "tall"])
def test_excel_refuses_what_it_would_cut(tmp_path, column):
    with pytest.raises(LinkOrgsError, match="write .csv or .parquet"):
        write_table(pa.table({"a": column}), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.xlsx"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    batch = pa.record_batch({"name": ["Acme"]})

    def interrupted():
        yield batch
        raise KeyboardInterrupt

    (path := tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(pa.RecordBatchReader.from_batches(batch.schema, interrupted()), path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_replacing_keeps_permissions_and_links(tmp_path):
    (path := tmp_path / "a.csv").touch(mode=0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    write_table(pa.table({"name": ["Acme"]}), link)
    assert link.is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("name\nAcme\n", 0o600)


def test_outputs_are_checked_beforehand(tmp_path):
    (source := tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").symlink_to(source)
    for name, message in [
        ("link.csv", "also an input"),
        ("no/a.csv", "folder"),
        ("a.xls", ".xlsx"),
        (".", "folder"),
    ]:
        with pytest.raises(LinkOrgsError, match=message):
            check_output(tmp_path / name, [source, "a_table", None])
