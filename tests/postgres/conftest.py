import pytest

from linkorgs_db.databases import open_database
from linkorgs_db.matcher.linker import matcher_for


@pytest.fixture
def engine():
    return "postgres"


@pytest.fixture(scope="session")
def matcher():
    """What DuckDB's functions call."""
    return matcher_for(None)


@pytest.fixture(scope="module")
def _module_database(postgres_server, postgres_template):
    url = postgres_server.copy_database(postgres_template)
    with open_database(url) as database:
        yield database
    postgres_server.drop_database(url)


@pytest.fixture
def postgres(_module_database):
    """An initialised database, in a transaction that is rolled back, which is quicker than a new copy."""
    with _module_database.connection.transaction(force_rollback=True):
        yield _module_database
