"""`linkorgs init` and `status`."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.postgres import as_role

from linkorgs_db.databases import open_database
from linkorgs_db.engines.state import read_state
from linkorgs_db.installation import definitions
from linkorgs_db.installation.install import initialise
from linkorgs_db.model.files import Model

on_postgres = pytest.mark.parametrize("engine", ["postgres"])


def test_init_spreads_out_the_bundled_model(database):
    model = Model.bundled()
    assert read_state(database).model_version == model.version
    for name, table in model.tables.items():
        assert database.value(f"SELECT count(*) FROM linkorgs.{name}") == len(table)
    gram = model.tables["grams"]["gram"][-1].as_py()
    vector = database.value("SELECT vector::real[] FROM linkorgs.grams WHERE gram = $1", [gram])
    assert vector == model.vectors[-1].tolist()


def test_init_again_keeps_data_and_views(database, database_url, cli):
    database.execute("UPDATE linkorgs.state SET directory_version = 'mine'")
    database.execute("CREATE VIEW mine AS SELECT linkorgs_normalize('Acme') AS name FROM linkorgs.directory")
    assert cli("init", "--db", database_url).code == 0
    assert read_state(database).directory_version == "mine"
    assert database.value("SELECT name FROM mine LIMIT 1") == "acme"


def test_status(database_url, cli, monkeypatch):
    monkeypatch.setenv("LINKORGS_DB", database_url)
    assert f"bundled, version {Model.bundled().version}\n" in cli("status").out


def test_status_before_init(empty_database, empty_url, cli):
    assert "linkorgs init" in cli("status", "--db", empty_url).refusal()


def test_concurrent_inits(empty_url, small_bundle):
    def init(_):
        with open_database(empty_url, create=True) as database:
            initialise(database)
            return database.execute("SELECT count(*) FROM linkorgs.state, linkorgs.models")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(init, range(3))) == [[(1,)]] * 3


def test_a_schema_of_that_name_is_not_taken_over(empty_database, empty_url, cli):
    empty_database.execute("CREATE SCHEMA linkorgs; CREATE TABLE linkorgs.theirs (a int)")
    assert "not ours" in cli("init", "--db", empty_url).refusal()


def test_a_file_named_like_the_schema(tmp_path, cli, small_bundle):
    path = tmp_path / "linkorgs.duckdb"
    for command in (["init"], ["status"], ["sql", "FROM linkorgs.directory"], ["init"], ["uninstall"]):
        assert cli(*command, "--db", path).code == 0


@on_postgres
def test_each_missing_right_comes_with_its_statement(
    empty_database, empty_url, postgres_server, cli, small_bundle
):
    url = as_role(empty_url, postgres_server.create_role())
    granted = []
    while (result := cli("init", "--db", url)).code:
        statement = result.refusal().split("`")[1]
        assert statement not in granted
        granted.append(statement)
        empty_database.execute(statement)
    assert [statement.split('"')[0] for statement in granted] == [
        "CREATE SCHEMA ",
        "CREATE EXTENSION vector;",
        "GRANT CREATE ON SCHEMA ",
    ]


@on_postgres
def test_pgvector_and_functions_in_other_schemas(empty_database, empty_url, cli, small_bundle):
    empty_database.execute('CREATE SCHEMA "Add Ons"; CREATE EXTENSION vector SCHEMA "Add Ons"')
    assert cli("init", "--db", empty_url, "--function-schema", "My Tools").code == 0
    empty_database.execute("""CREATE VIEW mine AS SELECT "My Tools".linkorgs_normalize('Acme')""")
    assert cli("sql", "--db", empty_url, "SELECT linkorgs_normalize('Acme') AS n").out == "n\nacme\n"

    assert cli("init", "--db", empty_url).code == 0
    assert read_state(empty_database).function_schema == "My Tools"
    assert cli("init", "--db", empty_url, "--function-schema", "public").code == 0
    assert empty_database.value("SELECT * FROM mine") == "acme"
    empty_database.execute('DROP SCHEMA "My Tools"')


@on_postgres
def test_functions_of_an_earlier_release_go(database):
    database.execute("CREATE FUNCTION linkorgs_mine() RETURNS int RETURN 1")
    database.execute("CREATE FUNCTION linkorgs_old() RETURNS int RETURN 1")
    database.execute("COMMENT ON FUNCTION linkorgs_old IS 'Installed by linkorgs-db'")
    with database.job():
        definitions.apply_definitions(database, Model.bundled())
    left = database.execute("SELECT proname FROM pg_proc WHERE proname IN ('linkorgs_mine', 'linkorgs_old')")
    assert left == [("linkorgs_mine",)]


def test_a_database_that_is_not_utf8(postgres_server, cli):
    url = postgres_server.create_database("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    assert "UTF8" in cli("init", "--db", url).refusal()
