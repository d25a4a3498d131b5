"""No id joins two entries that their own source keeps apart."""

import random
from itertools import combinations

import pytest

from linkorgs_db.directory import METHODS
from linkorgs_db.directory.sources import load
from linkorgs_db.engines.database import Resources
from linkorgs_db.loaders.request import LoadRequest

REGISTER = "alias,url,kind,website,same_as"
LINKS = "url,same_as"


def register(*entries):
    """Each entry is (name, id), then perhaps a website and the id of a same-as link."""
    rows = [(*entry, "", "")[:4] for entry in entries]
    return REGISTER, [
        (name, f"urn:{own}", "name", site, same and f"urn:{same}") for name, own, site, same in rows
    ]


def links(*pairs):
    return LINKS, [(f"urn:{one}", f"urn:{other}") for one, other in pairs]


@pytest.fixture
def joined(groups):
    def read():
        by_method = [[group for group in groups(method) if len(group) > 1] for method in METHODS]
        assert by_method[0] == by_method[1]
        return by_method[0]

    return read


def test_a_shared_id_goes_to_neither_entry_and_their_other_ids_stand(build, joined, capfd):
    build(
        labs=register(
            ("Orla", "lab:1", "", "fund:1"), ("Orla", "lab:1", "", "wiki:1"), ("Tern", "lab:2", "", "fund:1")
        ),
        funders=register(("Veldt", "fund:1")),
        items=register(("Mollis", "wiki:1")),
    )
    assert joined() == [["Mollis", "Orla"]]
    assert "2 of the same-as links in 'labs'" in capfd.readouterr().err


def test_a_users_links_join_no_entries_through_an_id(build, joined):
    build(
        labs=register(("Orla", "lab:1"), ("Tern", "lab:2"), ("Veldt", "lab:3"), ("Mollis", "lab:4")),
        crm=("alias,url", [("Alder", "urn:crm:1"), ("Birch", "urn:crm:2")]),
        mine=links(
            ("lab:1", "x:1"),
            ("lab:2", "x:1"),
            ("x:2", "lab:3"),
            ("x:2", "lab:4"),
            ("crm:1", "x:3"),
            ("crm:2", "x:3"),
        ),
    )
    assert joined() == []


def test_a_direct_link_merges_entries_and_web_addresses_may_share_an_id(build, joined):
    build(
        labs=register(("Orla", "lab:1", "", "x:1"), ("Tern", "lab:2", "", "x:1")),
        crm=("alias,url,same_as", [("Alder", "alder.com", "urn:x:2"), ("Birch", "birch.com", "urn:x:2")]),
        items=register(("Veldt", "x:1")),
        mine=links(("lab:1", "lab:2")),
    )
    assert joined() == [["Alder", "Birch"], ["Orla", "Tern", "Veldt"]]


def test_a_chain_of_ids_is_cut_at_its_weakest_link(build, joined):
    build(
        labs=register(("Orla", "lab:1", "", "wiki:1"), ("Tern", "lab:2", "", "fund:1")),
        items=register(("Mollis", "wiki:1")),
        funders=register(("Veldt", "fund:1")),
        mine=links(("wiki:1", "x:1"), ("x:1", "x:2"), ("x:2", "fund:1")),
    )
    assert joined() == [["Mollis", "Orla"], ["Tern", "Veldt"]]


def test_a_chain_through_a_website_is_cut(build, joined):
    build(
        labs=register(("Orla", "lab:1", "", "wiki:1"), ("Tern", "lab:2", "tern.org")),
        items=register(("Mollis", "wiki:1", "tern.org")),
    )
    assert joined() == [["Mollis", "Orla"]]


def test_a_chain_through_names_is_cut(database, build):
    names = ["Quillon Marine Institute", "Zentara Ocean Laboratory"]
    build(
        labs=register(("Orla", "lab:1", "", "wiki:1"), *[(name, "lab:2") for name in names]),
        items=register(*[(name, "wiki:1") for name in names]),
    )
    query = "SELECT count(DISTINCT cluster_id) FROM linkorgs.cluster_urls JOIN linkorgs.urls USING (url_id)"
    for method in METHODS:
        assert database.value(f"{query} WHERE url LIKE 'urn:lab:%' AND method = $1", [method]) == 2


def test_no_tangle_of_ids_joins_entries_of_one_source(build, joined):
    chooser = random.Random(0)
    pages = [(source, number) for source in "abcd" for number in range(40)]
    pairs = [(one, other) for one, other in combinations(pages, 2) if one[0] != other[0]]
    build(
        **{s: register(*[(f"{s}{n}x", f"{s}:{n}") for n in range(40)]) for s in "abcd"},
        mine=links(*[(f"{s}:{n}", f"{t}:{m}") for (s, n), (t, m) in chooser.sample(pairs, 130)]),
    )
    assert max(map(len, joined())) > 2
    assert all(len({name[0] for name in group}) == len(group) for group in joined())


def test_ids_in_a_users_rows_must_have_their_registers_form(database, write_csv):
    good = [
        "https://www.wikidata.org/entity/Q42",
        "https://ror.org/02kpeqv85",
        "http://dx.doi.org/10.13039/501100000780",
        "https://doi.org/10.1000/1",
        "https://www.sec.gov/cgi-bin/browse-edgar?action=getcompany&CIK=1750&type=10-K",
        "linkedin.com/company/at&t/about",
        "urn:crm:a:17",
    ]
    bad = [
        "wikidata.org/wiki/",
        "wikidata.org/wiki/Q0",
        "wikidata.org/wiki/Q1;Q2",
        "ror.org/NA",
        "doi.org/10.13039/10",
        "search.gleif.org/#/record/None",
        "sec.gov/cgi-bin/browse-edgar?action=getcompany&CIK=0000000000",
        "linkedin.com/company/https://linkedin.com/company/orla",
        "linkedin.com/company/www.linkedin.com/company/orla",
        "urn:crm:a:",
    ]
    path = write_csv("mine", LINKS, [("orla.com", url) for url in good + bad])
    loaded = load(database, LoadRequest("aliases", path), Resources())
    assert (loaded.rows["url_links"], loaded.rejected) == (len(good), {"a malformed id": len(bad)})
