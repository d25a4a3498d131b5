import numpy as np
import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.options import JoinOptions

REFUSED = [
    ({"keep": "some"}, "keep must be best, all or one-to-one, not 'some'"),
    ({"algorithm": "guess"}, "algorithm must be combined, fuzzy, "),
    (
        {"algorithm": "combined", "min_confidence": 1.5},
        "min_confidence must be a number from 0 to 1, not 1.5",
    ),
    ({"max_distance": -0.5}, "max_distance must be a number, 0 or more, not -0.5"),
    ({"max_distance": "'NaN'::float8"}, "max_distance must be a number"),
    ({"max_distance": "'Infinity'::float8"}, "max_distance must be a number"),
    ({"matches_per_name": 0}, "matches_per_name must be a number"),
    ({"max_distance": 0.5, "matches_per_name": 1}, "conflicts with max_distance 0.5"),
    ({"min_confidence": 0.5}, "min_confidence needs algorithm combined, not fuzzy"),
    ({"algorithm": "combined", "max_distance": 0.5}, "max_distance needs algorithm fuzzy, "),
    ({"max_network_distance": 0.1}, "max_network_distance needs algorithm lookup, "),
    ({"sources": "ARRAY['sec']"}, "sources needs algorithm combined, lookup, "),
    ({"algorithm": "markov-ml", "measure": "'cosine'"}, "measure needs algorithm fuzzy, "),
    ({"measure": "'lv'", "q": 3}, "q needs measure jaccard, cosine or qgram, not lv"),
]


def test_every_client_refuses_in_the_same_words(join):
    for options, message in REFUSED:
        with pytest.raises(LinkOrgsError, match=message):
            join(["a"], ["b"], **options)


def test_the_largest_and_smallest_values_work(join):
    for options in ({"max_distance": 1e308}, {"matches_per_name": 1e6}, {"matches_per_name": 1e-6}):
        assert len(join(["a"], ["b"], "markov", q=20, **options)) == 1


@pytest.mark.parametrize(
    "options", [{"q": 2.5}, {"q": True}, {"max_distance": "0.3"}, {"sources": 3}, {"sources": [None]}]
)
def test_python_values_of_the_wrong_type(options):
    with pytest.raises(LinkOrgsError, match=f"{next(iter(options))} must be"):
        JoinOptions(algorithm="markov", **options)


def test_python_values_become_plain():
    given = JoinOptions(
        keep=None, algorithm="markov", sources=["sec"], q=np.int8(3), max_distance=np.float32(1)
    )
    assert repr(given) == repr(JoinOptions(algorithm="markov", sources="sec", q=3, max_distance=1.0))
