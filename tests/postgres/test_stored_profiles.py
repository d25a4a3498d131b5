"""Stored profiles are used while they are current, and never change an answer."""

import pytest
from support.postgres_names import (
    LINKS,
    SUPPLIERS,
    create,
    create_both,
    joined,
    prepare,
    real_pairs,
    searched,
)

from linkorgs_db.installation.install import use_model
from linkorgs_db.model.files import Model

ACME = "SELECT linkorgs_match('ACME WIDGETS', 'Acme Widgets, Inc.')"
# Blanks are quick to prepare, and count as names.
FILLERS = [f"{n:b}".replace("0", ".").replace("1", "!") for n in range(10_001)]


def spoil(database):
    """Give Acme's stored profile no words, so that an answer shows whether it was used."""
    database.execute("UPDATE linkorgs.stored_profiles SET words = NULL WHERE (profile).name LIKE 'Acme%'")


def test_preparing_again_does_only_what_changed(postgres):
    create_both(postgres)
    assert prepare(postgres) == (4, 4, 0)
    assert prepare(postgres) == (4, 0, 0)
    postgres.execute("UPDATE suppliers SET name = 'Initech Software LLC' WHERE name LIKE 'Umbrella%'")
    assert prepare(postgres) == (4, 1, 1)
    assert postgres.value("SELECT count(DISTINCT id) FROM linkorgs.stored_keys") == 3
    postgres.execute("DROP TABLE suppliers")
    unprepare = "SELECT linkorgs_unprepare('public.suppliers', 'name')"
    assert [postgres.value(unprepare), postgres.value(unprepare)] == [True, False]
    assert (
        postgres.execute("SELECT id FROM linkorgs.stored_profiles UNION SELECT id FROM linkorgs.stored_keys")
        == []
    )


def test_every_pair_scores_the_same(postgres):
    names = [name for pair in real_pairs(30) for name in pair] + [
        "IBM",
        "International Business Machines",
        "",
    ]
    create(postgres, "names", names)
    create(postgres, "half", names[::2])
    query = (
        "SELECT linkorgs_match(a.name, b.name) FROM names a JOIN names b ON a.name <= b.name ORDER BY a, b"
    )
    cold = postgres.execute(query)
    for table in ("half", "names"):
        prepare(postgres, table)
        assert postgres.execute(query) == cold


def test_parallel_workers_can_score(postgres):
    create_both(postgres)
    prepare(postgres)
    query = "SELECT c.name, s.name FROM customers c JOIN suppliers s ON linkorgs_match(c.name, s.name) > 0.5"
    postgres.execute("SET LOCAL parallel_setup_cost = 0; SET LOCAL min_parallel_table_scan_size = 0")
    assert "Gather" in str(postgres.execute(f"EXPLAIN {query}"))
    assert sorted(postgres.execute(query)) == LINKS


def test_they_outlive_the_table_and_follow_its_rows(postgres):
    create_both(postgres)
    prepare(postgres)
    postgres.execute("DROP TABLE suppliers")
    create(postgres, "suppliers", ["Initech Software LLC", SUPPLIERS[0]])
    assert joined(postgres) == [LINKS[0], ("Initech Software", "Initech Software LLC")]
    assert searched(postgres, "Initech Software") == ["Initech Software LLC"]
    assert searched(postgres, "Globex Corp.") == []
    spoil(postgres)
    assert postgres.value(ACME) == 0
    assert LINKS[0] not in joined(postgres)


def test_a_crowded_key_counts_the_same(postgres):
    create(postgres, "customers", ["Zorblat 7", "Zorblat Holdings", "Quuxly 3"])
    create(postgres, "suppliers", [f"{word} {n}" for word in ("Zorblat", "Quuxly") for n in range(130)])
    prepare(postgres)
    postgres.execute("DELETE FROM suppliers WHERE name ~ '^Quuxly 1..'")
    queries = [
        "SELECT * FROM linkorgs_join('customers', 'name', 'suppliers', 'name', 'all', 0)",
        "SELECT * FROM customers, linkorgs_search(customers.name, 'suppliers', 'name', 20)",
    ]
    stored = [postgres.execute(query) for query in queries]
    postgres.execute("SELECT linkorgs_unprepare('suppliers', 'name')")
    assert [postgres.execute(query) for query in queries] == stored


def test_a_search_sees_rows_wherever_they_are_written(database):
    crowd = [f"Zorblat {n}" for n in range(130)]
    create(database, "suppliers", [*SUPPLIERS, *crowd, "Replaced Later", *FILLERS])
    database.execute("CREATE VIEW unprepared AS TABLE suppliers")
    prepare(database)
    wanted = ["Initech Software", "Quillon Works", "Zorblat Holdings", "Zorblat 12", "Globex Corp."]
    search = "SELECT * FROM unnest($1::text[]) AS wanted, linkorgs_search(wanted, $2, 'name', 3)"
    for change in [
        "DELETE FROM suppliers WHERE name ~ '^Zorblat (1|..|12.)$'",
        "INSERT INTO suppliers VALUES ('Initech Software'), ('Globex Corporation')",
        "UPDATE suppliers SET name = 'Quillon Works' WHERE name = 'Replaced Later'",
    ]:
        database.execute(change)
        database.execute("VACUUM suppliers")
        stored = database.execute(search, [wanted, "suppliers"])
        assert stored == database.execute(search, [wanted, "unprepared"]), change
    assert {(name, name) for name in wanted[:2]} <= {row[:2] for row in stored}


def test_searching_a_column_that_is_partly_prepared(postgres):
    create_both(postgres)
    postgres.execute("SELECT linkorgs.prepare_names('suppliers', 'name', 1)")
    assert [searched(postgres, left) for left, _ in LINKS] == [[right] for _, right in LINKS]


def test_searching_a_large_table_as_it_changes(postgres):
    create(postgres, "suppliers", SUPPLIERS + FILLERS)
    prepare(postgres)
    assert searched(postgres, "ACME WIDGETS") == ["Acme Widgets, Inc."]
    postgres.execute("INSERT INTO suppliers VALUES ('Initech Software LLC')")
    postgres.execute("UPDATE suppliers SET name = name WHERE name LIKE 'Acme%'")
    postgres.execute("DELETE FROM suppliers WHERE name LIKE 'Globex%'")
    for _ in range(2):
        assert searched(postgres, "ACME WIDGETS") == ["Acme Widgets, Inc."]
        assert searched(postgres, "Initech Software") == ["Initech Software LLC"]
        assert searched(postgres, "Globex Corp.") == []
        postgres.execute(
            "CREATE INDEX by_name ON suppliers (name); CLUSTER suppliers USING by_name; DROP INDEX by_name"
        )


def test_a_changed_directory_leaves_none_in_use(database, database_url, cli, tmp_path):
    create(database, "customers", ["Quillon Works"])
    create(database, "suppliers", ["Bramblegate"])
    prepare(database, "customers")
    prepare(database)
    match = "SELECT linkorgs_match('Quillon Works', 'Bramblegate')"
    assert database.value(match) == 0
    aliases = tmp_path / "aliases.csv"
    aliases.write_text("alias,url\nQuillon Works,quillon.example\nBramblegate,quillon.example\n")
    assert cli("unload", "fundref", "nsi", "sec", "--no-cluster", "--db", database_url).code == 0
    assert cli("load", "aliases", aliases, "--db", database_url).code == 0

    def answers():
        return database.value(match), joined(database), database.execute(search)

    search = "SELECT name FROM linkorgs_search('Quillon Works', 'suppliers', 'name')"
    stale = answers()
    assert stale[0] > 0
    assert stale[2] == [("Bramblegate",)]
    assert "STALE, so not in use" in cli("status", "--db", database_url).out
    assert prepare(database) == (1, 1, 0)
    assert answers() == stale

    create(database, "others", SUPPLIERS)
    prepare(database, "others")
    database.execute("CREATE VIEW mine AS " + ACME)
    before, model = database.value("TABLE mine"), Model.bundled()
    few = model.replace(tables={"grams": model.tables["grams"].slice(0, 99)}, vectors=model.vectors[:99])
    use_model(database, few, "few")
    assert database.value("SELECT count(*) FROM linkorgs.stored_profiles") == 0
    assert database.value("TABLE mine") != pytest.approx(before, abs=1e-6)
    assert prepare(database, "others") == (4, 4, 0)


def test_init_again_keeps_them(database, database_url, cli):
    create_both(database)
    prepare(database)
    assert cli("init", "--db", database_url).code == 0
    assert prepare(database) == (4, 0, 0)
