"""The sparse algorithms against plain, dense statements of the papers' definitions."""

from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from linkorgs_db.papers import bipartite, markov
from linkorgs_db.papers.edge_weights import edge_weights
from linkorgs_db.papers.sparse_rows import ENTRIES_PER_ROW


def random_counts(seed, aliases=40, urls=14):
    random = np.random.default_rng(seed)
    rows = np.concatenate([np.arange(aliases), random.integers(aliases, size=aliases // 2)])
    columns = np.concatenate([np.arange(urls), random.integers(urls, size=len(rows) - urls)])
    return sparse.csr_array((1 + random.pareto(1.2, len(rows)), (rows, columns)))


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in labels}


def dense_weights(counts):
    counts = counts.toarray()
    return (counts / counts.sum(axis=1, keepdims=True)) @ (counts / counts.sum(axis=0)).T


def one_merge_at_a_time(counts):
    labels = np.arange(sum(counts.shape))
    links = counts.tocoo()
    while True:
        pairs = {(labels[a], labels[counts.shape[0] + u]) for a, u in zip(links.row, links.col, strict=True)}
        merges = [np.where(labels == first, second, labels) for first, second in pairs if first != second]
        best = max([labels, *merges], key=lambda merged: bipartite.modularity(counts, merged))
        if best is labels:
            return labels
        labels = best


def test_edge_weights_follow_the_formula():
    counts = random_counts(0)
    assert edge_weights(counts).toarray() == pytest.approx(dense_weights(counts), abs=1e-3)


@pytest.mark.parametrize(("expansion", "inflation"), [(2, 2.0), (3, 2.0), (2, 4.0)])
def test_markov_equals_the_unpruned_process(expansion, inflation):
    for seed in range(10):
        counts = random_counts(seed)
        flow = dense_weights(counts)
        for _ in range(60):
            flow = np.linalg.matrix_power(flow, expansion) ** inflation
            flow /= flow.sum(axis=1, keepdims=True)
        assert partition(markov.alias_clusters(counts, expansion, inflation)) == partition(
            flow.argmax(axis=1)
        )


def test_modularity_is_equation_10():
    counts = random_counts(1)
    links, labels = counts.toarray(), np.arange(sum(counts.shape)) % 3
    twice_total = 2 * links.sum()
    surplus = links - np.outer(links.sum(axis=1), links.sum(axis=0)) / twice_total
    together = labels[: len(links), None] == labels[len(links) :]
    assert bipartite.modularity(counts, labels) == pytest.approx(surplus[together].sum() / twice_total)


@pytest.mark.parametrize("seed", range(4))
def test_merging_in_rounds_scores_as_well_as_one_merge_at_a_time(seed):
    counts = random_counts(seed)
    labels = bipartite.communities(counts)
    score = bipartite.modularity(counts, labels)
    assert score >= 0.99 * bipartite.modularity(counts, one_merge_at_a_time(counts))
    for first, second in combinations(set(labels), 2):
        assert bipartite.modularity(counts, np.where(labels == first, second, labels)) <= score + 1e-12


@pytest.mark.parametrize("own_urls", [False, True])
def test_a_url_with_50_000_aliases_does_not_cost_their_square(own_urls):
    aliases = np.arange(50_000)
    counts = sparse.csr_array((np.ones(len(aliases)), (aliases, np.zeros_like(aliases))))
    if own_urls:
        counts = sparse.hstack([counts, sparse.eye_array(len(aliases))], format="csr")
    assert edge_weights(counts).nnz <= ENTRIES_PER_ROW * len(aliases)
    assert len(bipartite.bipartite_clusters(counts)) == counts.shape[1]
    if not own_urls:
        assert len(set(markov.alias_clusters(counts))) == 1
