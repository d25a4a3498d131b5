"""Zips, folders of Parquet parts, and files that hold no table we read."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import zipfile

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.reading import read_table
from linkorgs_db.files.writing import check_output, write_table

ROWS = [{"id": "007", "name": "Société"}, {"id": "8", "name": "Globex"}]
FRAME = pd.DataFrame(ROWS)
CSV = FRAME.to_csv(index=False).encode()
RDS = b"X\n\0\0\0\3\0\4\3\1\0\3\5\0\0\0\0\5UTF-8\0\0\3\x13\xff"


def zip_of(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def written_by(write, **options):
    write(file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, expected=()):
        (path := tmp_path / "input").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, expected=expected).to_pylist()

    return read


@pytest.mark.parametrize("kind", ["csv", "csv.gz", "parquet", "xlsx"])
def test_a_zip_of_one_table(read, tmp_path, kind):
    write_table(pa.Table.from_pylist(ROWS), path := tmp_path / f"a.{kind}")
    extras = {"export/": "", "__MACOSX/export/._a": "x", "export/.DS_Store": "x", "README.txt": "Hello"}
    assert read(zip_of({f"export/a.{kind}": path.read_bytes()})) == ROWS
    assert read(zip_of({**extras, f"export/a.{kind}": path.read_bytes()})) == ROWS


def test_a_zip_with_a_password(read):
    packed = bytearray(zip_of({"a.csv": CSV}))
    packed[packed.index(b"PK\1\2") + 8] |= 1
    with pytest.raises(LinkOrgsError, match="'a.csv' is encrypted"):
        read(bytes(packed))


REFUSED = {
    "old Stata": (written_by(FRAME.to_stata), "a Stata file"),
    "Stata": (written_by(FRAME.to_stata, version=118), "a Stata file"),
    "SPSS": (b"$FL2@(#) IBM SPSS STATISTICS".ljust(64) + b"\2\0\0\0\xff", "an SPSS file"),
    "RDS": (gzip.compress(RDS), "an R data file"),
    "RData": (gzip.compress(b"RDX3\n" + RDS), "an R data file"),
    "Feather": (written_by(FRAME.to_feather), "a Feather or Arrow file"),
    "pickle": (pickle.dumps(ROWS), "a Python pickle"),
    "bz2": (bz2.compress(CSV), "compressed with bzip2"),
    "xz": (lzma.compress(CSV), "compressed with xz"),
    "zstd": (pa.compress(CSV, "zstd", asbytes=True), "compressed with Zstandard"),
    "HTML": (FRAME.to_html(), "XML or HTML"),
    "zipped Stata": (zip_of({"a.dta": written_by(FRAME.to_stata)}), "a.dta is a Stata file"),
    "two tables": (zip_of({"a.csv": CSV, "b.txt": CSV}), r"a zip of 2 files \('a.csv', 'b.txt'\)"),
    "empty zip": (zip_of({}), "an empty zip"),
    "zipped zip": (zip_of({"a.zip": zip_of({"a.csv": CSV})}), "a zip inside a zip"),
    "JSON arrays": (FRAME.to_json(orient="values"), "JSON, but not an object"),
    "JSON names": ('["Acme", "Globex"]', "JSON, but not an object"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_other_kinds_are_named_with_what_is_accepted(read, kind):
    content, named = REFUSED[kind]
    with pytest.raises(LinkOrgsError, match=f"{named}.*Give CSV, Excel, Parquet"):
        read(content)


@pytest.mark.parametrize("header", ["X", "A", "BZh", "ARROW1", "RDX2 id", "$FL2", "<name>", "[name]"])
def test_a_header_is_not_taken_for_a_signature(read, header):
    assert read(f"{header}\nAcme\n") == [{header: "Acme"}]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "document",
    [
        *(json.loads(FRAME.to_json(orient=orient)) for orient in ("columns", "index", "split", "table")),
        FRAME.to_dict("list"),
        {"data": ROWS},
        {"status": "fine", "count": 2, "results": ROWS},
        {"name": "My suppliers", "data": ROWS},
    ],
)
def test_rows_inside_one_json_object_are_not_one_row(read, document, indent):
    with pytest.raises(LinkOrgsError, match="nested under keys.*orient='records'"):
        read(json.dumps(document, indent=indent))


def test_pages_of_rows_are_not_rows(read):
    with pytest.raises(LinkOrgsError, match="nested under keys such as 'data'"):
        read(2 * (json.dumps({"data": ROWS}) + "\n"))


@pytest.mark.parametrize("indent", [None, 2])
def test_one_object_with_a_name_is_one_row(read, indent):
    row = json.dumps({"who": "Acme", "sites": [{"city": "Oslo"}]}, indent=indent)
    assert read(row, expected=["who"]) == [{"who": "Acme", "sites": '[{"city": "Oslo"}]'}]


def save_parts(folder, parts):
    for name, content in parts.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            pyarrow.parquet.write_table(pa.table(content), path)
    return folder


def test_parts_are_read_in_order_and_their_types_are_widened(tmp_path):
    parts = {
        "part.10.parquet": {"n": [2.5], "name": ["C"]},
        "part.2.parquet": {"name": ["B"], "n": [1]},
        "part.1": {"name": ["A"], "n": [None]},
        "_SUCCESS": b"",
        ".part.1.crc": b"crc",
    }
    assert read_table(save_parts(tmp_path, parts)).to_pydict() == {
        "name": ["A", "B", "C"],
        "n": [None, 1, 2.5],
    }


def test_partition_folders_become_columns_of_text(tmp_path):
    rows = "FROM (VALUES ('A', '007'), ('B', 'a/b é'), ('C', NULL)) t(name, _zone)"
    duckdb.connect().execute(f"COPY ({rows}) TO '{tmp_path}' (FORMAT parquet, PARTITION_BY _zone)")
    table = read_table(tmp_path).sort_by("name")
    assert table.to_pydict() == {"name": ["A", "B", "C"], "_zone": ["007", "a/b é", None]}


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"b.csv": CSV}, "a folder in which b.csv is not Parquet"),
        ({"b.parquet": {"name": ["B"], "city": ["Oslo"]}}, "not one table.*'city'"),
        ({"b.parquet": {"name": [1]}}, "incompatible types"),
        ({"b.parquet": b"PAR1\x15 cut off"}, "cannot read .*b.parquet"),
        ({"_delta_log/0.json": b"{}"}, "a Delta Lake table"),
    ],
)
def test_a_folder_that_is_not_one_table(tmp_path, other, message):
    with pytest.raises(LinkOrgsError, match=message):
        read_table(save_parts(tmp_path, {"a.parquet": {"name": ["A"]}, **other}))


def test_the_output_may_not_replace_a_part(tmp_path):
    save_parts(tmp_path, {"a.parquet": {"name": ["A"]}})
    with pytest.raises(LinkOrgsError, match="also an input"):
        check_output(tmp_path / "a.parquet", [tmp_path])
