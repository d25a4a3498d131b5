"""The two adapters behave alike."""

import datetime
import threading
from decimal import Decimal

import pyarrow as pa
import pytest

from linkorgs_db.databases import open_database
from linkorgs_db.errors import DatabaseError, LinkOrgsError

AWKWARD_TEXT = ["", None, "NULL", "\\.", "\\N", 'a "b", c', "line\nbreak\r\n", "100%s $1", "東京 😀", " "]


def test_parameters_and_scripts(empty_database):
    assert empty_database.execute("SELECT $2::text, $1::int, '%s'", [1, "it's"]) == [("it's", 1, "%s")]
    script = "CREATE TABLE t (a int); INSERT INTO t VALUES (7); SELECT a FROM t"
    assert empty_database.execute(script) == [(7,)]
    assert empty_database.execute("-- nothing") == []
    assert empty_database.value("SELECT a FROM t WHERE a = 0") is None


def test_text_survives_a_round_trip(empty_database):
    empty_database.execute('CREATE TABLE t (id int, "The Name" text, extra int DEFAULT 5)')
    rows = pa.table({"The Name": AWKWARD_TEXT, "id": range(len(AWKWARD_TEXT))})
    empty_database.append("t", rows)
    stored = empty_database.fetch("SELECT * FROM t ORDER BY id")
    assert stored["The Name"].to_pylist() == AWKWARD_TEXT
    assert set(stored["extra"].to_pylist()) == {5}


def test_one_column_of_nulls_and_blanks_survives(empty_database):
    empty_database.execute("CREATE TABLE t (name text)")
    empty_database.append("t", pa.table({"name": AWKWARD_TEXT}))
    assert empty_database.execute("SELECT count(*), count(name) FROM t") == [(10, 9)]


@pytest.mark.parametrize(
    ("sql_type", "values"),
    [
        ("float8", [0.1, 1e-300, None]),
        ("boolean", [True, None]),
        ("bigint", [2**62]),
        ("numeric(10, 2)", [Decimal("1.50"), None]),
        ("date", [datetime.date(2020, 2, 29)]),
        ("timestamptz", [datetime.datetime(2020, 1, 1, 12, tzinfo=datetime.UTC)]),
        ("bytea", [b"\0\xff", None]),
        ("text[]", [["a", '"', None], [], None]),
        ("int[]", [[1, 2]]),
    ],
)
def test_types_survive_a_round_trip(empty_database, sql_type, values):
    empty_database.execute(f"CREATE TABLE t (id int, value {sql_type})")
    empty_database.append("t", pa.table({"id": range(len(values)), "value": values}))
    assert empty_database.fetch("SELECT value FROM t ORDER BY id")["value"].to_pylist() == values


@pytest.mark.parametrize("engine", ["postgres"])
def test_types_that_arrow_lacks_come_as_text(empty_database):
    row = empty_database.fetch("""SELECT '{"a": 1}'::jsonb, '1 day'::interval, 'NaN'::numeric""")
    assert [column[0].as_py() for column in row.columns] == ['{"a": 1}', "1 day", "NaN"]


def test_batches_can_feed_an_append_on_the_same_connection(empty_database):
    empty_database.execute("CREATE TABLE t (n bigint)")
    query = "SELECT n::bigint AS n FROM generate_series(1, $1::int) AS numbers (n) ORDER BY n DESC"
    schema = pa.schema({"n": pa.int64()})
    empty_database.append(
        "t", pa.RecordBatchReader.from_batches(schema, empty_database.batches(query, [250_000]))
    )
    assert empty_database.execute("SELECT count(*), count(DISTINCT n) FROM t") == [(250_000, 250_000)]
    batches = list(empty_database.batches(query, [250_000]))
    assert len(batches) == 3
    assert pa.Table.from_batches(batches)["n"].to_pylist() == list(range(250_000, 0, -1))


def test_an_inner_transaction_joins_the_outer_one(empty_database):
    empty_database.execute("CREATE TABLE t (a int)")
    with pytest.raises(DatabaseError, match="missing"), empty_database.transaction():
        with empty_database.job():
            empty_database.append("t", pa.table({"a": [1]}))
        empty_database.execute("SELECT * FROM missing")
    assert empty_database.value("SELECT count(*) FROM t") == 0


def test_jobs_take_turns(empty_database, empty_url):
    empty_database.execute("CREATE TABLE counter AS SELECT 0 AS n")

    def increment():
        with open_database(empty_url) as database:
            for _ in range(10):
                with database.job():
                    database.execute(
                        "UPDATE counter SET n = $1", [database.value("SELECT n FROM counter") + 1]
                    )

    threads = [threading.Thread(target=increment) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert empty_database.value("SELECT n FROM counter") == 30


def test_table_names_as_users_type_them(empty_database):
    empty_database.execute(
        'CREATE SCHEMA "Sales"; CREATE TABLE "Sales"."My ""Big"" List.v2" (a int); '
        'CREATE TABLE plain (b int); CREATE VIEW "Mixed Case" AS SELECT 1 AS "C c"; '
        "CREATE TEMPORARY TABLE scratch (d int)"
    )
    catalog = empty_database.value("SELECT current_database()")
    for typed, column in [
        ('"Sales"."My ""Big"" List.v2"', "a"),
        (f'{catalog}.Sales."My ""Big"" List.v2"', "a"),
        ("PLAIN", "b"),
        ("Mixed Case", "C c"),
        ('"Mixed Case"', "C c"),
        ("scratch", "d"),
    ]:
        assert empty_database.columns(empty_database.table(typed)) == [column]
    for typed in ["", "a.b.c.d", '"open', "plain; DROP TABLE plain", "(SELECT 1)", "plain p", "x.y.plain"]:
        with pytest.raises(LinkOrgsError, match="table"):
            empty_database.table(typed)


@pytest.mark.parametrize("engine", ["postgres"])
def test_vectors_go_in_as_lists(empty_database):
    empty_database.execute('CREATE EXTENSION vector; CREATE TABLE t ("100%" int, v vector)')
    empty_database.append("t", pa.table({"100%": [1, 2], "v": [[0.5, -1.0], None]}))
    assert empty_database.execute("SELECT * FROM t ORDER BY 1") == [(1, "[0.5,-1]"), (2, None)]
