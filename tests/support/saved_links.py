"""Tables `vendors` and `firms`, and ways to compare a saved link of them with a full run."""

from dataclasses import replace

import pyarrow as pa

from linkorgs_db.links.refresh import refresh
from linkorgs_db.links.store import Link, read_link, save_link
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.options import JoinOptions

COLUMNS = "left_name, right_name, block, probability, confidence, distance, reason"
VENDORS = ["Brightwater Dairy Inc", "KESTREL AVIATION", "Norland Timber Co", "Zyxel Quorn", "N/A"]
FIRMS = [
    "Brightwater Dairy, Inc.",
    "Kestrel Aviation Ltd",
    "Kestrel Aviaton",
    "Norland Timber",
    "Oakum Press",
]


def insert(database, table, *rows):
    """Each row is a name, or (name, country) or (name, country, site)."""
    database.execute(f"CREATE TABLE IF NOT EXISTS {table} (name text, country text, site text)")
    for row in rows:
        values = row if isinstance(row, tuple) else (row,)
        database.execute(f"INSERT INTO {table} VALUES ($1, $2, $3)", [*values, None, None][:3])


def decide(database, a, b, accepted, block=None):
    columns = "left_name, right_name, accepted, block"
    database.execute(
        f"INSERT INTO linkorgs.overrides ({columns}) VALUES ($1, $2, $3, $4)", [a, b, accepted, block]
    )


def add_link(database, name="v", block=None, url=None, **options):
    options = JoinOptions(left_block=block, right_block=block, left_url=url, right_url=url, **options)
    save_link(database, Link(name, "vendors", "name", "firms", "name", options), replace=True)
    return refresh(database, name)


def in_order(rows):
    return sorted(rows, key=repr)


def saved_rows(database, name="v"):
    return in_order(database.execute(f"SELECT {COLUMNS} FROM linkorgs.link_{name}"))


def pairs(database, name="v"):
    return {row[0]: row[1] for row in saved_rows(database, name)}


def joined_rows(database, name="v", linker=None):
    """What a plain join gives now, with the link's options and frozen share."""
    link = read_link(database, name)

    def side(side):
        columns = {"name": getattr(link, f"{side}_column"), **link.options.columns(side)}
        selected = ", ".join(f"{column} AS {role}" for role, column in columns.items())
        return database.fetch(f"SELECT {selected} FROM {getattr(link, f'{side}_table')}")

    links: pa.Table = (linker or Linker(database)).join(side("left"), side("right"), link.options)
    return in_order(tuple(row.values()) for row in links.select(COLUMNS.split(", ")).to_pylist())


def stored_state(database, name):
    """All that the views and the review read of a link."""
    queries = [
        "SELECT left_name, block, best_candidate FROM linkorgs.unmatched",
        "SELECT left_name, right_name, block, matched FROM linkorgs.saved_matches",
        "SELECT left_id, block, right_name FROM linkorgs.saved_scores",
    ]
    return [in_order(database.execute(f"{query} WHERE link = $1", [name])) for query in queries]


def assert_same_links(found, expected):
    """The engines' arithmetic may differ in the last digit."""
    assert [(*row[:3], row[6]) for row in found] == [(*row[:3], row[6]) for row in expected]
    for one, other in zip(found, expected, strict=True):
        assert all(a == b or abs(a - b) < 2e-4 for a, b in zip(one[3:6], other[3:6], strict=True)), (
            one,
            other,
        )


def assert_equals_a_new_link(database, name="v"):
    save_link(database, replace(read_link(database, name), name="fresh"))
    refresh(database, "fresh")
    assert stored_state(database, name) == stored_state(database, "fresh")
