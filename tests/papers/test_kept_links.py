"""`keep`, overrides and the other columns, under the papers' algorithms."""

import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.options import PAPERS


def pairs(links):
    return [(link.left, link.right) for link in links]


def test_keep(join):
    left, right = ["Acme Widget", "Acme Widgets"], ["Acme Widgets", "Acme Widgets Co"]
    assert len(join(left, right, keep="all")) == 4
    assert pairs(join(left, right, keep="best")) == [(left[0], right[0]), (left[1], right[0])]
    assert pairs(join(left, right, keep="one-to-one")) == [(left[0], right[1]), (left[1], right[0])]


def test_of_routes_that_tie_the_nearer_name_is_best(join):
    assert pairs(join(["JPM"], ["Chase Bank", "JP Morgan"], "markov", keep="best")) == [("JPM", "JP Morgan")]


def test_probability_falls_with_distance_and_confidence_with_rivals(join):
    same, near = join(["Acme Widgets"], ["ACME WIDGETS!", "Acme Widgets Co"])
    assert (same.reason, near.reason) == ("same name", "string distance")
    assert 1 > same.probability > near.probability > 0.5
    alone, respelled, rivalled = (
        join(["Acme Widgets"], ["Acme Widgets", *others], keep="best")[0].confidence
        for others in ([], ["acme widgets"], ["Acme Widgets Co"])
    )
    assert rivalled < alone == respelled == pytest.approx(same.probability, abs=1e-4)


def test_overrides_act_last(join, sql):
    sql.execute(
        "INSERT INTO linkorgs.overrides (left_name, right_name, accepted) VALUES "
        "('Acme', 'ACME', false), ('Zed', 'Globex', true), ('???', 'Zed', true), ('JPM', 'Chase Bank', false)"
    )
    left, right = ["Acme", "Globex", "JPM", "???"], ["ACME", "Acmes", "Globex", "Zed", "Chase Bank"]
    links = {link.left: link for link in join(left, right, "markov", keep="best")}
    assert {name: link.right for name, link in links.items()} == {
        "Acme": "Acmes",
        "Globex": "Zed",
        "???": "Zed",
    }
    assert links["Globex"][4:] == (1, 1, "override")
    assert links["???"].distance is None


def test_blanks_and_empty_tables_link_nothing(join):
    for algorithm in PAPERS:
        assert join(["", " ", "-", None], ["", "-", None, "Acme"], algorithm, matches_per_name=1) == []
    assert join([], ["Acme"], "markov") == join(["Acme"], [], "markov-ml", keep="one-to-one") == []


def test_websites_are_refused(join):
    with pytest.raises(LinkOrgsError, match="left_url needs algorithm combined"):
        join(["a.com"], ["a.com"], left_url="'name'", right_url="'name'")
