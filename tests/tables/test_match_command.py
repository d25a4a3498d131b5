"""`linkorgs match` on files, and on tables in both engines."""

import csv
import datetime
import gzip
import io
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
import pytest

from linkorgs_db.databases import open_database
from linkorgs_db.files.reading import read_table

EXAMPLES = Path(__file__).parents[2] / "examples"
LEFT = "id,name,probability\n007,Zorblax Hydraulics Inc,high\n008,NA,\n009,@Wexmoor,-1\n"
RIGHT = "company;code\nZorblax Hydraulics;B\nZorblax Hydraulics;A\nQuintero Vineyards;C\n"
TABLES = """
CREATE TYPE tier AS ENUM ('gold', 'tin');
CREATE SCHEMA "Sales";
CREATE TABLE "Sales"."My Clients"
    (id integer, "Name" varchar(80), paid numeric(10, 2), tier tier, key uuid, tags text[]);
INSERT INTO "Sales"."My Clients" VALUES
    (1, 'Zorblax Hydraulics Inc', 1.50, 'gold', '00000000-0000-0000-0000-000000000001', ARRAY['a']),
    (2, NULL, NULL, NULL, NULL, NULL);
CREATE VIEW firms AS SELECT CAST('Zorblax Hydraulics' AS text) AS name, DATE '2024-01-02' AS since;
"""
CLIENTS = '"Sales"."My Clients"'


def rows(result):
    assert result.code == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def assert_refused(result, message):
    assert message in result.refusal()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("left.csv").write_text(LEFT)
    Path("right.csv").write_text(RIGHT)
    return "left.csv", "right.csv"


@pytest.fixture
def db(empty_url):
    """Matching needs no `init`."""
    with open_database(empty_url, create=True) as database:
        database.execute(TABLES)
    return empty_url


def query(db, statement):
    with open_database(db) as database:
        return database.execute(statement)


def test_the_demo_finds_its_true_pairs(cli):
    linked = rows(cli("match", EXAMPLES / "customers.csv", EXAMPLES / "suppliers.csv", "--how", "inner"))
    truth = read_table(EXAMPLES / "truth.csv").to_pylist()
    assert [{"left": row["left_name"], "right": row["right_company"]} for row in linked] == truth


def test_every_left_row_and_column_survives(cli, files):
    result = cli("match", *files, "--threads", 1, "--memory-limit", "500MB")
    seen = [
        (row["left_id"], row["left_name"], row["left_probability"], row["right_code"]) for row in rows(result)
    ]
    assert seen == [
        ("007", "Zorblax Hydraulics Inc", "high", "A"),
        ("008", "NA", "", ""),
        ("009", "'@Wexmoor", "-1", ""),
    ]
    assert "Linked 1 of 3 rows" in result.err
    assert "right_rows" in result.err


def test_blocks_that_the_sides_spell_differently_are_reported(cli, files):
    result = cli("match", *files, "--left-block", "id", "--right-block", "code")
    assert "No right row has the block of 3 of the left rows, such as '007'" in result.err


def test_piped_input_and_a_workbook_out(cli, files):
    result = cli("match", "-", "right.csv", "-o", "out.xlsx", stdin=gzip.compress(LEFT.encode("utf-16")))
    assert (result.code, result.out) == (0, "")
    assert read_table("out.xlsx")["left_name"].to_pylist() == ["Zorblax Hydraulics Inc", "NA", "@Wexmoor"]


def test_file_options_apply_to_one_side(cli, files):
    Path("left.csv").write_bytes("Plzeň\n".encode("cp1250"))
    Path("right.csv").write_text("name\nPlzeň\n", encoding="utf-8")
    result = cli("match", *files, "--left-encoding", "cp1250", "--left-header-line", 0)
    assert rows(result)[0]["right_name"] == "Plzeň"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv right.csv", "absent.csv: No such file"),
        ("left.csv right.csv --on name", "right.csv has no column 'name'; its columns are 'company', 'code'"),
        ("left.csv right.csv -o ./right.csv", "also an input"),
        ("left.csv right.csv --into t", "--into needs --db"),
        ("left.csv right.csv --left-url id", "must be given together"),
        ("- -", "only one input"),
    ],
)
def test_misuse_gets_one_line(cli, files, arguments, message):
    assert_refused(cli("match", *arguments.split()), message)
    assert Path("right.csv").read_text() == RIGHT


def test_a_reader_that_stops_early_ends_it_quietly(files):
    Path("left.csv").write_text("name\n" + "Zorblax Hydraulics\n" * 20_000)
    command = [sys.executable, "-m", "linkorgs_db", "match", *files]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_table_and_a_file(cli, files, db):
    first, second = rows(cli("match", CLIENTS, "right.csv", "--db", db))
    assert (first["left_paid"], first["left_tier"], first["right_code"]) == ("1.50", "gold", "A")
    assert (second["left_id"], second["right_code"]) == ("2", "")
    assert_refused(cli("match", "absent", "firms", "--db", db), "no file absent, and no such table")


def test_into_keeps_column_types(cli, db):
    assert cli("match", CLIENTS, "firms", "--db", db, "--into", '"Sales".Linked').code == 0
    types = "SELECT data_type, numeric_scale FROM information_schema.columns "
    types += "WHERE lower(table_name) = '{}' ORDER BY ordinal_position"
    assert query(db, types.format("linked"))[:6] == query(db, types.format("my clients"))
    stored = query(db, 'SELECT left_id, left_paid, right_since, right_rows FROM "Sales".linked ORDER BY 1')
    assert stored == [(1, Decimal("1.50"), datetime.date(2024, 1, 2), 1), (2, None, None, None)]


def test_into_takes_files(cli, files, db):
    at, long = datetime.datetime(2024, 1, 2, 3), "x" * 70
    left = {
        "name": ["Zorblax Hydraulics"],
        "n": [7],
        "at": [at],
        "tags": [[1]],
        f"{long}a": [""],
        f"{long}b": [None],
    }
    pyarrow.parquet.write_table(pa.table(left), "left.parquet")
    assert (
        cli("match", "left.parquet", "right.csv", "--db", db, "--into", "linked", "--how", "outer").code == 0
    )
    stored = query(db, "SELECT left_n, left_at, left_tags, right_code FROM linked ORDER BY 4")
    assert stored == [(7, at, "[1]", "A"), (None, None, None, "B"), (None, None, None, "C")]


def test_into_destroys_nothing_unasked(cli, db):
    query(db, "CREATE TABLE kept AS SELECT 42 AS answer")
    into = ("match", CLIENTS, "firms", "--db", db, "--into")
    assert_refused(cli(*into, "kept"), "--replace")
    assert_refused(cli(*into, CLIENTS, "--replace"), "also an input")
    assert_refused(cli(*into, "linkorgs.state", "--replace"), "schema linkorgs")
    assert_refused(cli(*into, "kept", "--replace", "--right-on", "absent"), "no column")
    assert_refused(cli(*into, "x; DROP TABLE kept"), "not a table name")
    assert query(db, "SELECT * FROM kept") == [(42,)]
    assert cli(*into, "kept", "--replace").code == 0
    assert query(db, "SELECT count(right_name) FROM kept") == [(1,)]


def test_the_databases_overrides_act_last(cli, files, database_url):
    query(
        db := database_url,
        """INSERT INTO linkorgs.overrides (left_name, right_name, block, accepted) VALUES
            ('Zorblax Hydraulics Inc', 'Zorblax Hydraulics', NULL, false),
            ('@Wexmoor', 'Quintero Vineyards', NULL, true)""",
    )
    assert [row["right_code"] for row in rows(cli("match", *files, "--db", db))] == ["", "", "C"]
