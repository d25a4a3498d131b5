"""A killed `init` leaves nothing or everything."""

import os
import random
import subprocess
from contextlib import suppress

from support.commands import start_process

from linkorgs_db.engines import open_database
from linkorgs_db.model.files import Model
from linkorgs_db.schema.state import read_state
from linkorgs_db.schema.uninstall import uninstall

KILLS = int(os.environ.get("LINKORGS_TEST_KILLS", 3))
LATEST_KILL_SECONDS = float(os.environ.get("LINKORGS_TEST_LATEST_KILL", 3))


def test_kills_at_random_moments(empty_url, cli, request):
    moments = random.Random(1)
    for _ in range(KILLS):
        with start_process("init", "--db", empty_url) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(moments.uniform(0.3, LATEST_KILL_SECONDS))
            process.kill()
        with open_database(empty_url, create=True) as database, database.job():
            if read_state(database) is None:
                assert not database.execute(database.render("schema/own_relations.sql"))
            else:
                assert database.value("SELECT count(*) FROM linkorgs.grams") == len(Model.bundled().vectors)
                assert database.value("SELECT count(*) FROM linkorgs.directory_keys") > 0
                uninstall(database)
    request.getfixturevalue("small_bundle")
    assert cli("init", "--db", empty_url).code == 0
