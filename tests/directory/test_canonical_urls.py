import random

import pyarrow as pa

from linkorgs_db.databases import open_database
from linkorgs_db.templates import _environment

CASES = {
    "acme.com": [
        "HTTPS://WWW.Acme.com/",
        " http://acme.com/?utm_source=x&gclid=3 ",
        "//www2.acme.com:443/en-us/index.html#top",
        "https://user:secret@acme.com./about",
        "Jo Lee <jo@Acme.com>",
        "mailto:jo@acme.com",
    ],
    "acme.com/shop?id=3": ["acme.com/shop/?utm_medium=a&id=3&fbclid=b"],
    "müller.de": ["https://müller.de/"],
    "linkedin.com/company/acme": ["https://uk.linkedin.com/company/Acme/about/?trk=3"],
    "facebook.com/home": ["https://m.facebook.com/home/posts/3"],
    "facebook.com/profile.php?id=12": [
        "facebook.com/profile.php?id=12",
        "facebook.com/profile.php?id=12&sk=x",
    ],
    "x.com/acme": ["https://twitter.com/#!/acme"],
    "ror.org/0abc12": ["https://ror.org/0abc12"],
    "wikidata.org/wiki/q42": ["http://www.wikidata.org/entity/Q42"],
    "search.gleif.org/record/abc": ["https://search.gleif.org/#/record/ABC"],
    "gov.uk/mod": ["https://www.gov.uk/mod/"],
    "urn:crm:17": ["URN:crm:17"],
    None: [
        *(
            "jo@gmail.com",
            "jo@yahoo.co.uk",
            "https://outlook.com",
            "linkedin.com/company/",
            "www.facebook.com",
        ),
        *(
            "",
            "n/a",
            "N.A.",
            "none",
            "Acme Inc.",
            "http://",
            "10.1.2.3",
            "a.com\nb.com",
            "a.com; b.com",
            None,
        ),
    ],
}


def evaluate(database, call, values):
    template = '{% from "directory/url.sql" import canonical_url, url_site %}{{ ' + call + " }}"
    expression = _environment(database.engine, "public").from_string(template).render()
    database.execute("CREATE TABLE IF NOT EXISTS given (position int, address text); DELETE FROM given")
    database.append("given", pa.table({"position": range(len(values)), "address": values}))
    return [url for (url,) in database.execute(f"SELECT {expression} FROM given ORDER BY position")]


def test_spellings_of_an_address_have_one_form(empty_database):
    expected = {address: url for url, addresses in CASES.items() for address in addresses}
    found = evaluate(empty_database, "canonical_url('address')", list(expected))
    assert dict(zip(expected, found, strict=True)) == expected


def test_the_path_is_part_of_the_site_only_on_shared_hosts(empty_database):
    urls = ["acme.com/shop", "linkedin.com/company/acme", "gov.uk/mod", "urn:crm:17"]
    assert evaluate(empty_database, "url_site('address')", urls) == ["acme.com", *urls[1:]]


def test_the_engines_agree_on_scrambled_addresses(postgres_server):
    pieces = "https:// www. acme .com / / ? & # @ : 80 . é - \\ en utm_a=1 id=2"
    pieces += " facebook.com/ pages/ linkedin.com company"
    chooser = random.Random(0)
    addresses = ["".join(chooser.choices(pieces.split(), k=chooser.randint(1, 9))) for _ in range(3000)]
    with open_database(None) as duckdb, open_database(postgres_server.create_database()) as postgres:
        first, second = (
            evaluate(engine, "canonical_url('address')", addresses) for engine in (duckdb, postgres)
        )
    assert first == second
    assert any(first)
