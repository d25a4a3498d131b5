import gzip

import pytest
from support.saved_links import add_link, decide, insert, pairs, saved_rows

from linkorgs_db.links.refresh import refresh

KESTRELS = {"Kestrel Aviation Ltd", "Kestrel Aviaton"}


def stored(database):
    return sorted(
        database.execute("SELECT left_name, right_name, block, accepted FROM linkorgs.overrides"), key=repr
    )


def joined(database):
    query = "SELECT left_name, right_name FROM linkorgs_join('vendors', 'name', 'firms', 'name')"
    return sorted(database.execute(query))


def test_decisions_win_in_joins_and_links_until_they_are_removed(tables, database_url, cli):
    def override(*arguments):
        return cli("override", *arguments, "--db", database_url)

    insert(tables, "vendors", " Quill Ward\t")
    add_link(tables)
    before = pairs(tables)
    best = before["KESTREL AVIATION"]
    override("reject", best, "KESTREL AVIATION ", "--author", "Ada")
    override("accept", "Quill Ward", "Oakum Press")
    assert "scored 2 of" in refresh(tables, "v")
    decided = before | {"KESTREL AVIATION": (KESTRELS - {best}).pop(), " Quill Ward\t": "Oakum Press"}
    assert pairs(tables) == dict(joined(tables)) == decided
    assert tables.execute("SELECT confidence FROM linkorgs.link_v WHERE reason = 'override'") == [(1,)]
    assert (
        tables.value("SELECT author FROM linkorgs.overrides WHERE NOT accepted AND decided_at <= now()")
        == "Ada"
    )

    assert override("remove", "KESTREL AVIATION", best).code == 0
    assert override("remove", "Oakum Press", " Quill Ward").code == 0
    assert "no decision" in override("remove", "Oakum Press", "Quill Ward").refusal()
    refresh(tables, "v")
    assert pairs(tables) == before


def test_accepting_one_of_several_links_keeps_the_others(tables):
    insert(tables, "firms", "Norland Timber Group", "Norland Timber Holdings")
    add_link(tables, keep="all")
    before = {row[:2] for row in saved_rows(tables)}
    decide(tables, "Norland Timber Co", "Oakum Press", True)
    decide(tables, "KESTREL AVIATION", "Kestrel Aviation Ltd", True)
    refresh(tables, "v")
    assert {row[:2] for row in saved_rows(tables)} == before | {("Norland Timber Co", "Oakum Press")}


def test_a_decision_for_a_block_outranks_a_general_one_and_a_rejection_an_acceptance(database):
    insert(database, "vendors", *(("Zyxel", country) for country in ("us", "de", "Österreich")))
    insert(database, "firms", "Oakum Press")
    decide(database, "Zyxel", "Oakum Press", False)
    decide(database, "Zyxel", "Oakum Press", True, "ÖSTERREICH")
    decide(database, "Zyxel", "Oakum Press", True, "us")
    decide(database, "Oakum Press", "Zyxel", False, "US")
    add_link(database, block="country")
    (block,) = database.execute("SELECT block FROM linkorgs.link_v")
    assert block[0].endswith("sterreich")


def test_a_new_decision_replaces_the_old_one_for_its_block(database, database_url, cli):
    for arguments in [
        ["reject", "A", "B"],
        ["reject", "A", "B", "--block", "Österreich"],
        ["accept", "B", "A", "--block", "ÖSTERREICH "],
    ]:
        assert cli("override", *arguments, "--db", database_url).code == 0
    assert stored(database) == [("A", "B", None, False), ("B", "A", "ÖSTERREICH ", True)]
    assert "blank" in cli("override", "accept", " ", "B", "--db", database_url).refusal()
    assert "share" in cli("override", "accept", "A", "B", "--share-with", "x", "--db", database_url).refusal()


CLEAN = 'left_name,right_name,decision\n"Acme, Inc.",Société,accept\nNA,007,reject\nC,D,\n'
FORMS = {
    "clean": CLEAN.encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "utf-16": CLEAN.encode("utf-16"),
    "excel": "sep=;\r\n Left Name ;RIGHT_NAME;Decision\r\nAcme, Inc.;Société;YES\r\n\r\nNA;007;no\r\n".encode(
        "cp1252"
    ),
    "title": f"Decisions of May,,\n{CLEAN}".encode("utf-8-sig"),
    "json": b'{"left_name": "Acme, Inc.", "right_name": "Soci\\u00e9t\\u00e9", "accepted": true}\n'
    b'{"left_name": "NA", "right_name": "007", "accepted": false}\n',
}


def test_import_takes_every_form_of_a_file_and_is_safe_to_repeat(database, database_url, cli):
    for form, content in FORMS.items():
        result = cli("override", "import", "-", "--db", database_url, stdin=content)
        assert "1 accepted and 1 rejected" in result.err, form
        assert stored(database) == [("Acme, Inc.", "Société", None, True), ("NA", "007", None, False)], form


@pytest.mark.parametrize("engine", ["duckdb"])
def test_import_refuses_a_bad_file_whole(database, database_url, cli):
    for content, cause in [
        ("left_name,right_name,decision\nA,B,accept\nC,D,perhaps\n", "line 3"),
        ("left_name,right_name,decision\nA,B,accept\nC,,reject\n", "line 3"),
        ("left_name,right_name\nA,B\n", "no column 'decision'"),
    ]:
        assert cause in cli("override", "import", "-", "--db", database_url, stdin=content.encode()).refusal()
    assert stored(database) == []
