"""Every command that reads a file also reads a folder of parts and a zip, with a database too."""

import zipfile

import pyarrow as pa
import pyarrow.parquet
import pytest

from linkorgs_db.files.writing import write_table

NAMES = ["Nordvik Pumps", "Brevane Foods"]
ROWS = pa.table(
    {
        "name": NAMES,
        "url": ["nordvik.example", "brevane.example"],
        "left_name": NAMES,
        "right_name": ["Nordvik Pumps Ltd", "Kolbach Steel"],
        "label": ["yes", "no"],
    }
)
COMMANDS = {
    "match {} {} --on name": "Brevane Foods,",
    "dedupe {} --on name": "Brevane Foods,",
    "vectors {} --on name": "Brevane Foods,",
    "evaluate --pairs {}": "precision",
    "load aliases {} --alias-column name": "Loaded 2 alias rows",
    "load pairs {}": "Loaded 2 labelled pairs",
    "override import {}": "1 accepted and 1 rejected",
}


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.parts.parquet").mkdir()
    for row in range(len(ROWS)):
        pyarrow.parquet.write_table(ROWS.slice(row, 1), f"my.parts.parquet/{row}.parquet")
    write_table(ROWS, "rows.csv")
    with zipfile.ZipFile("rows.zip", "w") as archive:
        archive.write("rows.csv")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.slow
def test_a_command_reads_a_folder_and_a_zip(cli, inputs, database_url, command):
    for number, location in enumerate(["my.parts.parquet", "rows.zip"]):
        name = ["--name", f"source{number}"] if command.startswith("load") else []
        result = cli(*command.replace("{}", location).split(), *name, "--db", database_url)
        assert result.code == 0, result.err
        assert COMMANDS[command] in result.out + result.err


def test_a_table_comes_before_a_folder_of_its_name(cli, inputs, tmp_path, database_url):
    (tmp_path / "my.parts.parquet").rename("firms")
    assert cli("sql", "CREATE TABLE firms AS SELECT 'Acme' AS name", "--db", database_url).code == 0
    assert "Acme" in cli("dedupe", "firms", "--db", database_url).out
    for folder in ("./firms", "firms/", tmp_path / "firms"):
        assert "Brevane" in cli("dedupe", folder, "--on", "name", "--db", database_url).out
