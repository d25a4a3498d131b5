"""A killed `link refresh` leaves the old link or the new one, and a rerun completes."""

import random
import time

from support.commands import KILLS, kill_after, run_process
from support.saved_links import FIRMS, VENDORS, add_link, insert, stored_state

from linkorgs_db.databases import open_database
from linkorgs_db.links.refresh import changed_inputs, refresh
from linkorgs_db.links.store import read_link

# Each undoes the other, and changes the link.
CHANGES = [
    "DELETE FROM firms WHERE name = 'Norland Timber'",
    "INSERT INTO firms (name) VALUES ('Norland Timber')",
]


def test_kills_at_random_moments(database_url):
    with open_database(database_url) as database:
        insert(database, "vendors", *VENDORS)
        insert(database, "firms", *FIRMS)
        add_link(database)
        states = [stored_state(database, "v")]
        database.execute(CHANGES[0])
    started = time.perf_counter()
    assert run_process("link", "refresh", "--db", database_url).code == 0
    duration = time.perf_counter() - started
    with open_database(database_url) as database:
        states.append(stored_state(database, "v"))
        database.execute(CHANGES[1])

    moments, old = random.Random(0), 1
    for _ in range(KILLS):
        kill_after(moments.uniform(0.4, 1.05) * duration, "link", "refresh", "--db", database_url)
        with open_database(database_url) as database, database.job():
            is_stale = bool(changed_inputs(database, read_link(database, "v")))
            assert stored_state(database, "v") == states[old if is_stale else 1 - old]
            refresh(database, "v")
            old = 1 - old
            assert stored_state(database, "v") == states[old]
            database.execute(CHANGES[old])
