"""`linkorgs sql`"""

import pyarrow.parquet as pq


def test_rows_come_as_csv(empty_database, empty_url, cli):
    script = "CREATE TABLE t AS SELECT 'Acme, Inc.' AS name, 7 AS n, NULL::text AS none; SELECT * FROM t"
    assert cli("sql", "--db", empty_url, script) == (0, 'name,n,none\n"Acme, Inc.",7,\n', "")
    assert cli("sql", "--db", empty_url, "DELETE FROM t; CREATE TABLE u (a int)") == (0, "", "")
    assert cli("sql", "--db", empty_url, "-", stdin=b"SELECT * FROM t").out == "name,n,none\n"


def test_a_bad_query_is_one_line(empty_database, empty_url, cli):
    assert "syntax error" in cli("sql", "--db", empty_url, "SELEC 1").refusal()
    assert "nowhere" in cli("sql", "--db", empty_url, "SELECT * FROM nowhere").refusal()
    assert "empty" in cli("sql", " ").refusal()
    assert "UTF-8" in cli("sql", "SELECT '\udcff'").refusal()


def test_a_table_on_a_terminal(cli, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "│ Acme" in cli("sql", "SELECT 'Acme' AS name").out


def test_output_to_a_file(cli, tmp_path):
    assert cli("sql", "SELECT 1 AS a", "-o", tmp_path / "rows.parquet") == (0, "", "")
    assert pq.read_table(tmp_path / "rows.parquet").to_pylist() == [{"a": 1}]


def test_the_functions_work_without_a_database(cli):
    assert cli("sql", "SELECT linkorgs_match('Acme Inc', 'ACME') > 0.5 AS same").out == "same\ntrue\n"
    assert cli("sql", "SELECT linkorgs_distance('a', 'b', 'guess')").refusal().count("Error") == 0
