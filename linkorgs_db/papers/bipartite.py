"""Greedy modularity clustering (Clauset, Newman and Moore 2004) of the alias-URL graph.

The score is the supplement's equation 10 as printed, summed over alias-URL pairs only:

    Q = 1/2m * sum over a, u in one community of (B[a, u] - k[a] * k[u] / 2m)

m is the total count, so the null model expects k[a] * k[u] / 2m links between an alias and a URL, and
none between two aliases or two URLs. That is Barber's bipartite modularity at resolution 1/2.

The original makes the one best merge at a time. Here a round makes, at once, every merge that is the
best for both of its sides, so that millions of nodes take tens of rounds.
"""

import numpy as np
from scipy import sparse

from linkorgs_db.papers.sparse_rows import Indices, Values, heaviest_columns, with_values


def bipartite_clusters(counts: sparse.csr_array) -> Indices:
    """A cluster label for each URL, from the alias-by-URL counts."""
    return communities(counts)[counts.shape[0] :]


def modularity(counts: sparse.csr_array, labels: Indices) -> float:
    """Equation 10, for labels of the aliases followed by those of the URLs."""
    links = counts.tocoo()
    of_alias, of_url = labels[links.row], labels[counts.shape[0] + links.col]
    twice_total = 2 * links.data.sum()
    expected = np.bincount(of_alias, links.data, len(labels)) @ np.bincount(of_url, links.data, len(labels))
    return float((links.data[of_alias == of_url].sum() - expected / twice_total) / twice_total)


def communities(counts: sparse.csr_array) -> Indices:
    """Labels of the aliases followed by those of the URLs."""
    aliases, urls = counts.shape
    ties = sparse.block_array([[None, counts], [counts.T, None]], format="csr")
    alias_degree = np.concatenate([counts.sum(axis=1), np.zeros(urls)])
    url_share = np.concatenate([np.zeros(aliases), counts.sum(axis=0) / (2 * counts.sum())])
    labels = np.arange(aliases + urls)
    open_nodes = labels.copy()
    while True:
        ties = _without_finished(ties, alias_degree, url_share)
        still_open = np.diff(ties.indptr) > 0
        if not still_open.any():
            break
        ties = ties[still_open][:, still_open]
        open_nodes, alias_degree, url_share = (
            open_nodes[still_open],
            alias_degree[still_open],
            url_share[still_open],
        )
        into = _merges(ties, alias_degree, url_share)
        labels[open_nodes] = open_nodes[into]
        ties = _contracted(ties, into)
        alias_degree = np.bincount(into, alias_degree, len(into))
        url_share = np.bincount(into, url_share, len(into))
    while not np.array_equal(labels, labels[labels]):
        labels = labels[labels]
    return labels


def _gains(ties: sparse.csr_array, alias_degree: Values, url_share: Values) -> Values:
    """2m times the change in Q from merging the two ends of each tie."""
    degrees = np.diff(ties.indptr)
    expected = np.repeat(alias_degree, degrees) * url_share[ties.indices]
    expected += np.repeat(url_share, degrees) * alias_degree[ties.indices]
    return np.asarray(ties.data - expected)


def _without_finished(ties: sparse.csr_array, alias_degree: Values, url_share: Values) -> sparse.csr_array:
    """Cut off each community that gains from no neighbour: it cannot gain from a union of them either."""
    gaining = np.zeros(ties.shape[0], dtype=bool)
    gaining[ties.indices[_gains(ties, alias_degree, url_share) > 0]] = True
    ties.data *= np.repeat(gaining, np.diff(ties.indptr)) & gaining[ties.indices]
    ties.eliminate_zeros()
    return ties


def _merges(ties: sparse.csr_array, alias_degree: Values, url_share: Values) -> Indices:
    """The community that each one joins in this round; itself if it waits."""
    nodes = np.arange(ties.shape[0])
    gains = _gains(ties, alias_degree, url_share)
    best = heaviest_columns(with_values(ties, gains))
    chosen = ties.indices == np.repeat(best, np.diff(ties.indptr))
    tie, gain = ties.data[chosen], gains[chosen]

    mutual = best[best] == nodes
    into = np.where(mutual, np.minimum(nodes, best), nodes)

    # Others whose best merge is with such a pair follow it in order of gain, for as long as Q rises.
    # Were they to wait, a URL with 50,000 aliases would take 50,000 rounds.
    followers = np.flatnonzero(~mutual & mutual[best])
    followers = followers[np.lexsort((-gain[followers], into[best[followers]]))]
    pairs = into[best[followers]]

    def held_before(amounts: Values) -> Values:
        earlier = np.cumsum(amounts[followers]) - amounts[followers]
        return np.asarray(
            amounts[pairs] + amounts[best[pairs]] + earlier - earlier[np.searchsorted(pairs, pairs)]
        )

    expected = alias_degree[followers] * held_before(url_share) + url_share[followers] * held_before(
        alias_degree
    )
    joining = tie[followers] > expected
    into[followers[joining]] = pairs[joining]
    return into


def _contracted(ties: sparse.csr_array, into: Indices) -> sparse.csr_array:
    renumbered = into.astype(ties.indices.dtype)
    starts, ends = np.repeat(renumbered, np.diff(ties.indptr)), renumbered[ties.indices]
    # Summing one triangle keeps the ties exactly symmetric, so some merge is always the best for both sides.
    upper = starts < ends
    triangle = sparse.csr_array((ties.data[upper], (starts[upper], ends[upper])), shape=ties.shape)
    return triangle + triangle.T
