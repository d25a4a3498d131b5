"""`linkorgs uninstall` removes our objects only."""

import pytest

from linkorgs_db.engines.state import read_state

OWN_FUNCTION = {
    "duckdb": "CREATE MACRO linkorgs_mine() AS 1",
    "postgres": "CREATE FUNCTION linkorgs_mine() RETURNS int RETURN 1",
}
STORED_FUNCTIONS = {
    "duckdb": "SELECT function_name FROM duckdb_functions() WHERE database_name = current_database()",
    "postgres": "SELECT proname FROM pg_proc WHERE proname LIKE 'linkorgs%'",
}


def test_only_ours_goes(database, database_url, cli, small_bundle):
    database.execute("CREATE TABLE mine AS SELECT 1 AS a; CREATE VIEW plain AS SELECT * FROM mine")
    database.execute(OWN_FUNCTION[database.engine])
    assert cli("uninstall", "--db", database_url).code == 0
    assert read_state(database) is None
    assert database.execute(STORED_FUNCTIONS[database.engine]) == [("linkorgs_mine",)]
    assert database.value("SELECT a FROM plain") == 1
    assert "not installed" in cli("uninstall", "--db", database_url).err
    assert cli("init", "--db", database_url).code == 0


def test_it_refuses_while_something_depends_on_ours(database, database_url, cli):
    database.execute("CREATE VIEW on_table AS SELECT * FROM linkorgs.aliases")
    database.execute("CREATE VIEW on_function AS SELECT linkorgs_normalize('a') AS name")
    database.execute("CREATE TABLE linkorgs.guest_list (a int)")
    assert cli("override", "reject", "Acme", "Apex", "--db", database_url).code == 0
    refusal = cli("uninstall", "--db", database_url).refusal()
    assert all(
        name in refusal
        for name in ("1 override", "view on_table", "view on_function", "guest_list", "--force")
    )
    assert read_state(database) is not None
    assert cli("uninstall", "--db", database_url, "--force").code == 0
    assert read_state(database) is None


@pytest.mark.parametrize("engine", ["postgres"])
def test_pgvector_is_never_dropped(database, database_url, cli):
    database.execute("CREATE TABLE mine (v vector(2)); ALTER EXTENSION vector SET SCHEMA linkorgs")
    statement = cli("uninstall", "--db", database_url, "--force").refusal().split("`")[1]
    database.execute(statement)
    assert cli("uninstall", "--db", database_url).code == 0
    assert database.columns("mine") == ["v"]
