"""Markov clustering (Van Dongen 2008) of the aliases' edge weights.

Aliases that occur with one and the same URL have identical transitions, and keep them under expansion
and inflation. Each such group is therefore one node, whose probability its members divide in known
shares. That is exact, and it removes most of the graph.
"""

from functools import partial

import numpy as np
from scipy import sparse

from linkorgs_db.papers.edge_weights import edge_weights
from linkorgs_db.papers.sparse_rows import (
    Indices,
    Values,
    blockwise_product,
    components,
    heaviest_columns,
    per_entry,
    pruned,
    with_values,
)

MAX_ITERATIONS = 100
SETTLED = 1e-6


def markov_clusters(counts: sparse.csr_array, expansion: int = 2, inflation: float = 2.0) -> Indices:
    """A cluster label for each URL: the one that holds most of the URL's count."""
    labels = alias_clusters(counts, expansion, inflation)
    links = counts.tocoo()
    return heaviest_columns(sparse.csr_array((links.data, (links.col, labels[links.row]))))


def alias_clusters(counts: sparse.csr_array, expansion: int = 2, inflation: float = 2.0) -> Indices:
    """A cluster label for each alias, from the alias-by-URL counts."""
    groups = _interchangeable_aliases(counts)
    # 32-bit indices here keep every later matrix a quarter smaller.
    group_of_link = np.repeat(groups.astype(np.int32), np.diff(counts.indptr))
    flow = edge_weights(sparse.csr_array((counts.data, (group_of_link, counts.indices))))
    shares, peaks = counts.sum(axis=1), np.zeros(flow.shape[0])
    for _ in range(MAX_ITERATIONS):
        shares = (shares / np.bincount(groups, shares)[groups]) ** inflation
        concentration = np.bincount(groups, shares).astype(np.float64, copy=False)
        inflate = partial(_inflate, power=inflation, concentration=concentration)
        flow = blockwise_product(_walk(flow, expansion - 1), flow, inflate)
        previous, peaks = peaks, np.maximum.reduceat(flow.data, flow.indptr[:-1])
        if np.abs(peaks - previous).max() < SETTLED:
            break
    # Following only the strongest attractor keeps an alias that two clusters draw equally from joining them.
    nodes = np.arange(flow.shape[0])
    return components(len(nodes), nodes, heaviest_columns(flow))[groups]


def _interchangeable_aliases(counts: sparse.csr_array) -> Indices:
    aliases, urls = counts.shape
    first_url = counts.indices[counts.indptr[:-1]]
    identity = np.where(np.diff(counts.indptr) == 1, first_url, urls + np.arange(aliases))
    return np.unique(identity, return_inverse=True)[1]


def _walk(flow: sparse.csr_array, steps: int) -> sparse.csr_array:
    return flow if steps == 1 else blockwise_product(_walk(flow, steps - 1), flow, pruned)


def _inflate(flow: sparse.csr_array, power: float, concentration: Values) -> sparse.csr_array:
    """Raise to `power`. A group's members hold p * share each, so together p^power * sum(share^power)."""
    relative = flow.data / per_entry(flow, np.maximum)
    return pruned(with_values(flow, relative**power * concentration[flow.indices]))
