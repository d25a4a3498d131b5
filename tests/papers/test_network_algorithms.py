import pytest

from linkorgs_db.options import NETWORK

CLUSTERED = [algorithm for algorithm in NETWORK if algorithm != "lookup"]


def pairs(links):
    return {(link.left, link.right) for link in links}


def test_lookup_needs_one_url_and_clusters_do_not(join):
    left, right = ["jpm", "BofA"], ["Chase Bank.", "JP Morgan", "Bank of America"]
    # One stray link is enough for lookup, which has no clustering to outweigh it.
    assert pairs(join(left, right, "lookup", max_distance=0)) == {
        ("jpm", "Chase Bank."),
        ("BofA", "Chase Bank."),
        ("BofA", "Bank of America"),
    }
    for algorithm in CLUSTERED:
        links = join(left, right, algorithm, max_distance=0)
        assert pairs(links) == {("jpm", "Chase Bank."), ("jpm", "JP Morgan"), ("BofA", "Bank of America")}
        assert {(link.distance, link.reason) for link in links} == {(0, "directory")}


def test_a_route_is_one_and_a_half_times_its_longer_leg(join, sql):
    leg = sql.value("SELECT linkorgs_distance('Bank of Americas', 'Bank of America')")
    for left, right in [(["BofA"], ["Bank of Americas", "Zed"]), (["Bank of Americas", "Zed"], ["BofA"])]:
        (link,) = join(left, right, "markov", max_distance=0, max_network_distance=leg)
        assert link.distance == pytest.approx(1.5 * leg)
        assert join(left, right, "markov", max_network_distance=leg - 0.001) == []


def test_the_direct_distance_counts_where_it_is_shorter(join, sql):
    a, b = "Bank of America NA", "Bank of America N"
    (link,) = join([a], [b], "bipartite", max_distance=0, max_network_distance=0.3)
    assert link.distance == pytest.approx(sql.value("SELECT linkorgs_distance($1::text, $2::text)", [a, b]))
    assert link.reason == "directory"


def test_by_default_no_route_is_longer_than_max_distance(join):
    assert len(join(["BofA"], ["Bank of Americas"], "markov", max_distance=0.3)) == 1
    assert join(["BofA"], ["Bank of Americas"], "markov", max_distance=0.09) == []


def test_lookup_is_exact_unless_given_a_network_cut_off(join):
    assert join(["BofA"], ["Bank of Americas"], "lookup") == []
    assert len(join(["BofA"], ["Bank of Americas"], "lookup", max_network_distance=0.1)) == 1


def test_ml_reaches_the_directory_by_embedding(join):
    assert join(["BofA"], ["The Bank of America Corp"], "markov") == []
    assert [link.reason for link in join(["BofA"], ["The Bank of America Corp"], "markov-ml")] == [
        "directory"
    ]


def test_a_network_finds_at_least_the_direct_matches(join):
    left, right = ["Acme Widgets", "JPM", "Chase Banks"], ["Acme Widget", "Chase Bank", "Zed"]
    for algorithm in NETWORK:
        direct = join(left, right, "ml" if algorithm.endswith("ml") else "fuzzy", max_distance=0.5)
        assert direct and pairs(direct) < pairs(join(left, right, algorithm, max_distance=0.5))


def test_an_unchosen_source_joins_nothing(join):
    left, right = ["Buick"], ["General Motors", "Buick Motor Division"]
    for algorithm in ("lookup", "markov", "bipartite"):

        def linked(algorithm=algorithm, **options):
            return {link.right for link in join(left, right, algorithm, max_distance=0, **options)}

        assert linked() == linked(sources="ARRAY['makers', 'owners']") == set(right)
        assert linked(sources="ARRAY['makers']") == {"Buick Motor Division"}
        assert linked(sources="ARRAY[]::text[]") == set()


def test_routes_keep_to_blocks(join):
    links = join([("JPM", "us"), ("JPM", "de")], [("Chase Bank", "US")], "markov")
    assert [link.block for link in links] == ["us"]


def test_each_algorithm_reads_its_own_clustering(join, sql):
    sql.execute("DELETE FROM linkorgs.clusters WHERE method = 'bipartite'")
    found = {
        algorithm: len(join(["JPM"], ["Chase Bank"], algorithm, max_distance=0)) for algorithm in CLUSTERED
    }
    assert found == {"markov": 1, "markov-ml": 1, "bipartite": 0, "bipartite-ml": 0}


@pytest.mark.parametrize("client", ["postgres"])
def test_indexed_aliases_and_later_ones_are_both_found(join, sql, sql_url, cli):
    left, right = ["JPM", "BofA"], ["Chase Bank", "Bank of America"]
    assert cli("embed", "--db", sql_url).code == 0
    sql.execute("DELETE FROM linkorgs.embeddings WHERE name = 'BofA'")
    assert pairs(join(left, right, "markov-ml", max_distance=0.1)) == set(zip(left, right, strict=True))
