"""Here a database starts with a small directory of its own, and joins go through its SQL function."""

import shutil
from collections import namedtuple

import pyarrow as pa
import pytest

from linkorgs_db.databases import open_database
from linkorgs_db.directory.clustering import cluster
from linkorgs_db.directory.sources import load, unload
from linkorgs_db.engines.database import Resources
from linkorgs_db.loaders.request import LoadRequest

SOURCES = {
    "banks": """alias,url,count
        Chase Bank,chase.com,500
        JPM,chase.com,40
        Chase Bank,jpmorgan.com,300
        JP Morgan,jpmorgan.com,200
        Bank of America,bankofamerica.com,900
        BofA,bankofamerica.com,80
        Chase Bank,bankofamerica.com,20""",
    "makers": """alias,url,count
        Buick,buick.com,10
        Buick Motor Division,buick.com,10
        General Motors,gm.com,10""",
    "owners": """alias,url,count
        Buick,gm.com,100
        General Motors,gm.com,100
        Buick,buick.com,100
        General Motors,buick.com,100""",
}

Link = namedtuple("Link", "left right block probability confidence distance reason")


@pytest.fixture(params=["duckdb", pytest.param("duckdb-cli", marks=pytest.mark.slow), "postgres"])
def client(request):
    return request.param


def _with_small_directory(url, folder):
    with open_database(url) as database:
        for (source,) in database.execute("SELECT source FROM linkorgs.sources"):
            unload(database, source)
        for name, rows in SOURCES.items():
            (folder / f"{name}.csv").write_text("\n".join(map(str.strip, rows.splitlines())))
            load(database, LoadRequest("aliases", folder / f"{name}.csv"), Resources())
        cluster(database, Resources())
        if database.engine == "postgres":
            database.execute("VACUUM FULL")
    return url


@pytest.fixture(scope="session")
def duckdb_template(duckdb_template, tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    return _with_small_directory(str(shutil.copyfile(duckdb_template, folder / "small.duckdb")), folder)


@pytest.fixture(scope="session")
def postgres_template(postgres_template, postgres_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    return _with_small_directory(postgres_server.copy_database(postgres_template), folder)


@pytest.fixture
def join(sql):
    """Join two lists of names, or of (name, block). Options are SQL."""

    def run(left, right, algorithm="fuzzy", keep="all", **options):
        for table, rows in (("lefts", left), ("rights", right)):
            pairs = [row if isinstance(row, tuple) else (row, None) for row in rows]
            sql.execute(f"DROP TABLE IF EXISTS {table}")
            sql.execute(f"CREATE TABLE {table} (name text, block text)")
            columns = {"name": [name for name, _ in pairs], "block": [block for _, block in pairs]}
            sql.append(table, pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))))
        if any(isinstance(row, tuple) for row in [*left, *right]):
            options |= {"left_block": "'block'", "right_block": "'block'"}
        options |= {"algorithm": f"'{algorithm}'", "keep": f"'{keep}'"}
        arguments = ", ".join(f"{name} => {value}" for name, value in options.items())
        query = f"SELECT * FROM linkorgs_join('lefts', 'name', 'rights', 'name', {arguments})"
        return [Link(*row) for row in sql.execute(query)]

    return run
