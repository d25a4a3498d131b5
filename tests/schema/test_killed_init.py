"""A killed `init` leaves nothing or everything."""

import os
import random

from support.commands import KILLS, kill_after

from linkorgs_db.databases import open_database
from linkorgs_db.engines.state import read_state
from linkorgs_db.installation.uninstall import uninstall
from linkorgs_db.model.files import Model

LATEST_KILL_SECONDS = float(os.environ.get("LINKORGS_TEST_LATEST_KILL", 3))


def test_kills_at_random_moments(empty_url, cli, request):
    moments = random.Random(0)
    for _ in range(KILLS):
        kill_after(moments.uniform(0.3, LATEST_KILL_SECONDS), "init", "--db", empty_url)
        with open_database(empty_url, create=True) as database, database.job():
            if read_state(database) is None:
                assert not database.execute(database.render("schema/own_relations.sql"))
            else:
                assert database.value("SELECT count(*) FROM linkorgs.grams") == len(Model.bundled().vectors)
                assert database.value("SELECT count(*) FROM linkorgs.directory_keys") > 0
                uninstall(database)
    request.getfixturevalue("small_bundle")
    assert cli("init", "--db", empty_url).code == 0
