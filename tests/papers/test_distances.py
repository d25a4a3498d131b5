import math

import pytest

from linkorgs_db.errors import LinkOrgsError

ONLY_PYTHON = pytest.mark.parametrize("client", ["duckdb"])


def distance(sql, a, b, measure="jaccard", q=2):
    return sql.value("SELECT linkorgs_distance($1::text, $2::text, $3::text, $4::int)", [a, b, measure, q])


def test_gram_measures_by_hand(sql):
    # {ba, an, nk} and {ba, an, na}, where "banana" has "an" and "na" twice.
    assert distance(sql, "bank", "banana") == 0.5
    assert distance(sql, "bank", "banana", "cosine") == pytest.approx(1 / 3)
    assert distance(sql, "bank", "banana", "qgram") == 4
    assert distance(sql, "bank", "banana", q=3) == 0.75


def test_a_name_shorter_than_q_is_its_own_gram(sql):
    assert [distance(sql, "x", other) for other in ("X", "y", "xy", "")] == [0, 1, 1, 1]


def test_null_gives_null(sql):
    assert distance(sql, None, "a") is None
    assert distance(sql, "a", None, "qgram") is None


def test_preprocessing_drops_case_and_punctuation_and_nothing_else(sql):
    same = [
        ("  A.T.&T.,\t [Inc]\\_{} ", "att inc"),
        ("ÉCOLE «ΣΟΦΙΑ»\u00a0— МОСКВА", "école σοφια москва"),
        ("Cafe\u0301 İş", "café iş"),
        ("中国银行（香港）", "中国银行香港"),
        ("vav", "VAV"),
    ]
    assert [distance(sql, a, b, "qgram") for a, b in same] == [0] * len(same)
    for a, b in [("café", "cafe"), ("a+b", "ab"), ("acme inc", "acme"), ("a b", "ab"), ("a\vb", "ab")]:
        assert distance(sql, a, b) > 0


@ONLY_PYTHON
def test_edit_measures_are_those_of_stringdist(sql):
    expected = [
        ("kitten", "sitting", "lv", 3),
        ("café", "cafe", "lv", 1),
        ("ca", "abc", "osa", 3),
        ("ca", "abc", "dl", 2),
        ("kitten", "sitting", "lcs", 5),
        ("karolin", "kathrin", "hamming", 3),
        ("abc", "abcd", "hamming", math.inf),
        ("martha", "marhta", "jw", 1 / 18),
        ("martha", "marhta", "winkler", 0.7 / 18),
        ("Robert", "Rupert", "soundex", 0),
        ("Ashcraft", "Ascroft", "soundex", 0),
        ("Tymczak", "Tymc", "soundex", 1),
        ("中国", "日本", "soundex", 1),
    ]
    found = [distance(sql, a, b, measure) for a, b, measure, _ in expected]
    assert found == pytest.approx([value for *_, value in expected])
    assert distance(sql, None, "a", "lv") is None


@pytest.mark.parametrize("client", ["duckdb-cli", "postgres"])
def test_sql_alone_says_where_the_edit_measures_are(sql, join):
    with pytest.raises(LinkOrgsError, match="lv needs Python.*linkorgs"):
        distance(sql, "a", "b", "lv")
    with pytest.raises(LinkOrgsError, match="jw needs Python"):
        join(["a"], ["b"], measure="'jw'")


def test_bad_measures_are_refused(sql):
    with pytest.raises(LinkOrgsError, match="measure must be jaccard, cosine"):
        distance(sql, "a", "b", "guess")
    with pytest.raises(LinkOrgsError, match="q must be a whole number from 1 to 20, not 0"):
        distance(sql, "a", "b", q=0)
