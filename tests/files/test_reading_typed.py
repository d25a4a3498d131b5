"""Workbooks, Parquet and JSON."""

import datetime
import gzip

import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.reading import open_table, read_table


def save_workbook(path, sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 1, row)
    return path


def test_a_sheet_with_a_title_and_empty_rows(tmp_path):
    day = datetime.date(2024, 1, 2)
    rows = [
        ["Customers"],
        [],
        ["id", " Name ", "paid", "since"],
        ["007", "Acme", 1.5, day],
        [],
        [8, 3, 2, None],
    ]
    with open_table(save_workbook(tmp_path / "a.xlsx", {"Data": rows, "Empty": []})) as file:
        table = file.read()
        assert file.place(1).endswith("row 6")
    assert table.to_pydict() == {
        "id": ["007", "8"],
        "Name": ["Acme", "3"],
        "paid": [1.5, 2],
        "since": [day, None],
    }


def test_a_sheet_of_notes_is_passed_over(tmp_path, capsys):
    path = save_workbook(tmp_path / "a.xlsx", {"Read me": [["Made in May"]], "Data": [["name"], ["B"]]})
    assert read_table(path).to_pydict() == {"name": ["B"]}
    assert "--sheet" in capsys.readouterr().err


def test_several_sheets_need_a_choice(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", {"Old": [["name"], ["A"]], "New": [["name"], ["B"]]})
    with pytest.raises(LinkOrgsError, match="--sheet: 'Old', 'New'"):
        read_table(path)
    with pytest.raises(LinkOrgsError, match="no sheet 'Other'"):
        read_table(path, ReadOptions(sheet="Other"))
    assert read_table(path, ReadOptions(sheet="new")).to_pydict() == {"name": ["B"]}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_keeps_its_types_under_any_name(tmp_path, pack):
    table = pa.table({"id": pa.array([7], pa.int16()), "name": ["Acme"], "tags": [["a"]]})
    pyarrow.parquet.write_table(table, path := tmp_path / "export")
    path.write_bytes(pack(path.read_bytes()))
    assert read_table(path).to_pylist() == table.to_pylist()
    assert read_table(path).schema.field("id").type == pa.int16()


@pytest.mark.parametrize("kind", ["parquet", "xlsx"])
def test_a_cut_off_file_is_refused(tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    if kind == "xlsx":
        save_workbook(path, {"Data": [["name"], ["Acme"]]})
    else:
        pyarrow.parquet.write_table(pa.table({"name": ["Acme"]}), path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(LinkOrgsError, match="cannot read"):
        read_table(path)


FIRST, SECOND = '{"id": "007", "day": "2024-01-02", "n": 1}', '{"id": 8, "n": 2.5, "tags": ["é", 1]}'


@pytest.mark.parametrize("content", [f"\ufeff{FIRST}\r\n\n{SECOND}", f"[\n{FIRST},\n{SECOND}]"])
def test_json_retypes_nothing(tmp_path, content):
    (path := tmp_path / "a.jsonl").write_text(content, encoding="utf-8")
    expected = {"id": ["007", "8"], "day": ["2024-01-02", None], "n": [1, 2.5], "tags": [None, '["é", 1]']}
    assert read_table(path).to_pydict() == expected


@pytest.mark.parametrize(
    "line", ['{"name": ', "[1]", '{"name": "\\ud800"}', "[" * 100_000], ids=lambda line: line[:12]
)
def test_bad_json_is_refused_by_line(tmp_path, line):
    (path := tmp_path / "a.jsonl").write_text(f"{FIRST}\n{line}\n")
    with pytest.raises(LinkOrgsError, match="line 2"):
        read_table(path)
