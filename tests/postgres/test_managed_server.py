"""A managed service: no superuser, no CREATE on `public`, pgvector in its own schema, and the C locale."""

import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
from support.postgres import as_role
from support.postgres_names import (
    ANALYST_GRANTS,
    LINKS,
    STORING_GRANTS,
    create,
    create_both,
    joined,
    prepare,
    real_pairs,
    refusal,
    searched,
)

from linkorgs_db.databases import open_database
from linkorgs_db.installation.install import initialise

FUNCTIONS = '"Name Tools"'
STORED = ["stored_profiles", "stored_keys", "prepared_columns", "embeddings"]
EVERY_READER = f"""
    SELECT left_name, {FUNCTIONS}.linkorgs_match(left_name, right_name) > 0.5 AS matches,
        {FUNCTIONS}.linkorgs_explain(left_name, right_name) ->> 'reason' AS reason,
        {FUNCTIONS}.linkorgs_normalize(left_name) AS core,
        {FUNCTIONS}.linkorgs_embed(left_name)::text AS vector,
        (SELECT count(*) FROM {FUNCTIONS}.linkorgs_resolve('IBM')) AS clusters,
        (SELECT name FROM {FUNCTIONS}.linkorgs_search(left_name, 'data.suppliers', 'name', 1)) AS found
    FROM {FUNCTIONS}.linkorgs_join('data.customers', 'name', 'data.suppliers', 'name')
"""


@pytest.fixture(scope="module")
def server(postgres_server):
    url = postgres_server.create_database("TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
    roles = {name: postgres_server.create_role() for name in ("owner", "etl", "member", "analyst")}
    everyone = ", ".join(roles.values())
    with open_database(url) as administrator:
        administrator.execute(f"""
            REVOKE CREATE ON SCHEMA public FROM PUBLIC;
            CREATE SCHEMA extensions;
            CREATE EXTENSION vector SCHEMA extensions;
            CREATE SCHEMA linkorgs AUTHORIZATION {roles["owner"]};
            CREATE SCHEMA {FUNCTIONS} AUTHORIZATION {roles["owner"]};
            CREATE SCHEMA data AUTHORIZATION {roles["etl"]};
            GRANT USAGE ON SCHEMA extensions, data, {FUNCTIONS} TO {everyone};
            GRANT {roles["etl"]} TO {roles["member"]};
            ALTER ROLE {roles["analyst"]} SET default_transaction_read_only = on;
        """)
    urls = {name: as_role(url, role) for name, role in roles.items()}
    with open_database(urls["owner"]) as owner:
        initialise(owner, FUNCTIONS.strip('"'))
        owner.execute(ANALYST_GRANTS.replace("analyst", f"{roles['analyst']}, {roles['etl']}"))
        owner.execute(STORING_GRANTS.replace("analyst", roles["etl"]))
    with open_database(urls["etl"]) as etl:
        etl.execute("SET search_path = data")
        create_both(etl)
        etl.execute(f"GRANT SELECT ON customers, suppliers TO {everyone}")
        prepare(etl, schema=FUNCTIONS)
    yield SimpleNamespace(url=url, urls=urls, roles=roles)
    postgres_server.drop_database(url)


def test_the_c_locale_changes_nothing(server, matcher):
    a, b = (list(names) for names in zip(*real_pairs(100), ("ÉCOLE ΑΘΗΝΑ", "école αθηνα"), strict=True))
    query = f"SELECT {FUNCTIONS}.linkorgs_match(a, b) FROM unnest($1::text[], $2::text[]) AS given (a, b)"
    with open_database(server.urls["owner"]) as owner:
        ours = [probability for (probability,) in owner.execute(query, [a, b])]
    assert ours == pytest.approx(matcher.probabilities(pa.array(a), pa.array(b)).to_pylist(), abs=0.001)


def test_a_read_only_analyst_with_odd_settings(server, cli):
    with open_database(server.urls["member"]) as member:
        expected = member.execute(EVERY_READER)
    assert [row[-1] for row in expected] == [right for _, right in LINKS]
    with open_database(server.urls["analyst"]) as analyst:
        analyst.execute("SET search_path = ''; SET standard_conforming_strings = off")
        assert analyst.execute(EVERY_READER) == expected
        write = f"SELECT {FUNCTIONS}.linkorgs_prepare('data.suppliers', 'name')"
        assert "read-only" in refusal(analyst, write)
        analyst.execute("SET default_transaction_read_only = off")
        assert "permission denied" in refusal(analyst, write)
    matched = cli("match", "data.customers", "data.suppliers", "--db", server.urls["analyst"])
    assert "Globex Corporation" in matched.out


def test_views_and_materialized_views(server):
    with open_database(server.urls["etl"]) as etl, etl.connection.transaction(force_rollback=True):
        etl.execute(f"CREATE VIEW data.plain AS {EVERY_READER}")
        etl.execute("CREATE MATERIALIZED VIEW data.kept AS TABLE data.plain WITH NO DATA")
        etl.execute("REFRESH MATERIALIZED VIEW data.kept")
        assert [row[0] for row in etl.execute("TABLE data.kept")] == [left for left, _ in LINKS]


def test_stored_names_are_for_their_role_and_its_members(server, cli):
    assert cli("embed", "data.suppliers.name", "--db", server.urls["etl"]).code == 0
    assert "only the role that ran" in cli("embed", "--db", server.urls["etl"]).refusal()
    for role, sees in (("etl", True), ("member", True), ("analyst", False)):
        with open_database(server.urls[role]) as database:
            for table in STORED:
                assert bool(database.value(f"SELECT count(*) FROM linkorgs.{table}")) == sees, (role, table)


def test_one_role_cannot_write_anothers(server):
    with open_database(server.urls["analyst"]) as analyst:
        analyst.execute("SET default_transaction_read_only = off")
        assert analyst.execute("DELETE FROM linkorgs.stored_profiles RETURNING id") == []
        for insert in (
            "stored_keys VALUES (1, 1, 1, 1)",
            "stored_profiles VALUES (1, 1, 0, linkorgs.role_key(current_user)::regtype, '')",
        ):
            assert "row-level security" in refusal(analyst, f"INSERT INTO linkorgs.{insert}")


def test_grants_and_row_level_security_hold(server):
    with open_database(server.urls["etl"]) as etl:
        create(etl, "data.tenants", [right for _, right in LINKS], tenant=["a", "b"])
        prepare(etl, "data.tenants", FUNCTIONS)
        with open_database(server.urls["analyst"]) as analyst:
            query = f"SELECT {FUNCTIONS}.linkorgs_search('Acme', 'data.tenants', 'name')"
            assert "permission denied" in refusal(analyst, query)
        etl.execute("""
            ALTER TABLE data.tenants ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
            CREATE POLICY own ON data.tenants USING (tenant = current_setting('app.tenant'));
            SET app.tenant = 'a';
        """)
        assert joined(etl, "data.customers", "data.tenants", FUNCTIONS) == LINKS[:1]
        assert searched(etl, LINKS[1][0], "data.tenants", FUNCTIONS) == []
        etl.execute("DROP TABLE data.tenants")


def test_dump_and_restore(server, postgres_server, tmp_path):
    binaries = Path(os.environ.get("LINKORGS_TEST_POSTGRES_BIN", ""))
    if not shutil.which(binaries / "pg_dump"):
        pytest.skip("no pg_dump on the PATH or in LINKORGS_TEST_POSTGRES_BIN")

    def run(program, *arguments):
        subprocess.run([binaries / program, *arguments], check=True)

    with open_database(server.urls["etl"]) as etl:
        etl.execute(f"CREATE MATERIALIZED VIEW data.dumped AS {EVERY_READER}")
        expected = etl.execute("TABLE data.dumped")
    # The owner, who is no superuser, can dump what other roles have stored.
    run("pg_dump", "--table=linkorgs.stored_*", f"--file={tmp_path / 'own.sql'}", server.urls["owner"])
    run("pg_dump", "--format=custom", "--compress=0", f"--file={tmp_path / 'dump'}", server.url)
    copy = postgres_server.create_database()
    run("pg_restore", "--exit-on-error", f"--dbname={copy}", tmp_path / "dump")
    with open_database(as_role(copy, server.roles["etl"])) as etl:
        assert etl.execute("TABLE data.dumped") == etl.execute(EVERY_READER) == expected
        assert prepare(etl, "data.suppliers", FUNCTIONS) == (4, 0, 0)
    postgres_server.drop_database(copy)
