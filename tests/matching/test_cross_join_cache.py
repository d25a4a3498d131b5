import itertools
import random

import pyarrow as pa

import linkorgs_db
from linkorgs_db.directory import bundled
from linkorgs_db.embedded import pair_cache
from linkorgs_db.embedded.matcher import Matcher
from linkorgs_db.model.files import Model


def test_a_rectangle_gives_what_each_pair_gives_alone(monkeypatch):
    monkeypatch.setattr(pair_cache, "_PAIRS_PER_STRIP", 5000)
    aliases = sorted(bundled.read_table("aliases")["alias"].to_pylist())
    rng = random.Random(1)
    odd = [None, "", "N/A", "JPM", "Chase Bank", "QZX", "Quill Zinc Xylophones", "𓀀", "青山电机"]
    left, right = (list(dict.fromkeys(odd + rng.sample(aliases[5000:9000], size))) for size in (70, 110))
    a, b = map(pa.array, zip(*itertools.product(left, right), strict=True))
    alone = Matcher(Model.bundled(), bundled.read_table).probabilities(a, b).to_pylist()

    # Without this, the query below could pass by scoring every batch alone.
    monkeypatch.setattr(Matcher, "probabilities", None)
    connection = linkorgs_db.connect()
    connection.register("lefts", pa.table({"name": left, "position": range(len(left))}))
    connection.register("rights", pa.table({"name": right, "position": range(len(right))}))
    rows = connection.execute(
        "SELECT linkorgs_match(l.name, r.name) FROM lefts AS l, rights AS r ORDER BY l.position, r.position"
    ).fetchall()
    assert [probability for (probability,) in rows] == alone
    assert sum(bool(probability) for probability in alone) > 50
