"""No filter loses a pair: each search is compared with every pair's distance, worked out here."""

import math
import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.matcher.linker import matcher_for
from linkorgs_db.options import EDIT_MEASURES, JoinOptions
from linkorgs_db.papers import radius
from linkorgs_db.udfs import overlaps, searches

WORDS = [
    "a",
    "3m",
    "co",
    "bank",
    "banana",
    "north",
    "northern",
    "steel",
    "stele",
    "école",
    "中国",
    "银行",
    "aaaa",
]


def names(seed, count):
    draw = random.Random(seed)
    return sorted({" ".join(draw.choices(WORDS, k=draw.randint(1, 4))) for _ in range(count)})


LEFT, RIGHT = names(1, 50), names(2, 90)


def gram_distance(a, b, measure, q):
    x, y = (Counter(text[at : at + q] for at in range(max(len(text) - q, 0) + 1)) for text in (a, b))
    if measure == "qgram":
        return ((x - y) + (y - x)).total()
    shared = len(x.keys() & y.keys())
    return 1 - shared / (len(x | y) if measure == "jaccard" else math.sqrt(len(x) * len(y)))


def every_pair(measure="jaccard", q=2, left=LEFT, right=RIGHT):
    return {(a, b): gram_distance(a, b, measure, q) for a in left for b in right}


def within(distances, cut_off):
    return pytest.approx({pair: value for pair, value in distances.items() if value <= cut_off + 1e-9})


def found(links):
    assert len(links) == len({(link.left, link.right, link.block) for link in links})
    return {(link.left, link.right): link.distance for link in links}


@pytest.fixture(scope="module")
def matcher():
    return matcher_for(None)


def embedded_join(matcher, left=LEFT, right=RIGHT, **options):
    sides = pa.table({"name": left}), pa.table({"name": right})
    links = matcher.join(*sides, JoinOptions(**{"algorithm": "fuzzy", "keep": "all"} | options)).to_pylist()
    return {(link["left_name"], link["right_name"]): link["distance"] for link in links}


def test_grams(join):
    for measure, q, cut_off in [
        ("jaccard", 2, 0),
        ("jaccard", 2, 0.3),
        ("jaccard", 1, 0.5),
        ("jaccard", 3, 0.8),
        ("jaccard", 2, 1),
        ("cosine", 2, 0.25),
        ("cosine", 4, 0.6),
        ("qgram", 2, 6),
    ]:
        links = join(LEFT, RIGHT, measure=f"'{measure}'", q=q, max_distance=cut_off)
        assert found(links) == within(every_pair(measure, q), cut_off), (measure, q, cut_off)


def test_names_of_more_grams_than_a_byte_counts(join):
    draw = random.Random(0)
    text = "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=1500))
    left, right = [text, text[:300]], [text[:1200], text[:330], "abc"]
    assert found(join(left, right, max_distance=0.4)) == within(every_pair(left=left, right=right), 0.4)


def test_embeddings(join, matcher):
    a, b = (np.array(matcher.embed(pa.array(side)).to_pylist()) for side in (LEFT, RIGHT))
    apart = np.linalg.norm(a[:, None] - b[None], axis=2)
    distances = {(x, y): apart[i, j] for i, x in enumerate(LEFT) for j, y in enumerate(RIGHT)}
    links = found(join(LEFT, RIGHT, "ml", max_distance=0.8))
    assert {pair for pair, value in distances.items() if value < 0.7999} <= links.keys()
    assert max(links.values()) <= 0.8
    assert links == pytest.approx({pair: distances[pair] for pair in links}, abs=1e-3)
    assert {value for (x, y), value in links.items() if x == y} == {0}


@pytest.mark.parametrize("measure", EDIT_MEASURES)
def test_edits(matcher, measure):
    pairs = [(a, b) for a in LEFT for b in RIGHT]
    distances = matcher.distance(*map(pa.array, zip(*pairs, strict=True)), measure, 2).to_pylist()
    cut_off = {"jw": 0.2, "winkler": 0.2, "soundex": 0}.get(measure, 3)
    links = embedded_join(matcher, measure=measure, max_distance=cut_off)
    assert links and links == within(dict(zip(pairs, distances, strict=True)), cut_off)


@pytest.mark.parametrize("options", [{}, {"measure": "osa"}, {"algorithm": "ml"}])
def test_batches_and_the_larger_side_change_nothing(matcher, monkeypatch, options):
    whole = embedded_join(matcher, **options)
    monkeypatch.setattr(radius, "_BATCH", 40)
    monkeypatch.setattr(overlaps, "_INDEXED", 25)
    monkeypatch.setattr(overlaps, "_COMMON", 4)
    monkeypatch.setattr(searches, "_TILE_ROWS", 7)
    monkeypatch.setattr(searches, "_TILE_COLUMNS", 11)
    swapped = embedded_join(matcher, RIGHT[::-1], LEFT, **options)
    assert whole == {(b, a): distance for (a, b), distance in swapped.items()}


def test_matches_per_name_is_one_exact_quantile(join):
    # More pairs than the sample that bounds the search.
    left, right = names(3, 200), names(4, 300)
    distances = every_pair(left=left, right=right)
    for k in (0.5, 3):
        cut_off = sorted(distances.values())[math.ceil(k * math.sqrt(len(distances))) - 1]
        assert found(join(left, right, matches_per_name=k)) == within(distances, cut_off)
    assert len(join(["a", "b"], ["c"], matches_per_name=10)) == 2


def test_blocks(join):
    draw = random.Random(5)
    left, right = (
        [(name, draw.choice(["US", "de", " DE", None])) for name in side * 2] for side in (LEFT, RIGHT)
    )
    distances = every_pair()
    allowed = {
        (a, b, x and x.strip().lower())
        for a, x in left
        for b, y in right
        if not x or not y or x.strip().lower() == y.strip().lower()
    }
    ranked = sorted(distances[pair] for pair in {(a, b) for a, b, _ in allowed})
    quantile = ranked[math.ceil(2 * math.sqrt(len(distances))) - 1]
    for options, cut_off in [({"max_distance": 0.5}, 0.5), ({"matches_per_name": 2}, quantile)]:
        links = Counter((link.left, link.right, link.block) for link in join(left, right, **options))
        assert links == Counter(link for link in allowed if distances[link[:2]] <= cut_off + 1e-9)


def test_too_much_work_is_refused(matcher, monkeypatch):
    monkeypatch.setattr(radius, "MAX_PAIRS", 100)
    monkeypatch.setattr(radius, "MAX_COMPARISONS", 100)
    with pytest.raises(LinkOrgsError, match="lie within the cut-offs; lower them"):
        embedded_join(matcher, max_distance=1)
    with pytest.raises(LinkOrgsError, match="exact search by lv would compare"):
        embedded_join(matcher, measure="lv")
