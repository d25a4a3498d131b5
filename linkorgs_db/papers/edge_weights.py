"""The papers' edge weights, pruned for clustering. The view `linkorgs.edge_weights` gives them in full."""

from scipy import sparse

from linkorgs_db.papers.sparse_rows import blockwise_product, pruned, stochastic


def edge_weights(counts: sparse.csr_array) -> sparse.csr_array:
    """Row b holds w(a|b) = sum over u of P(a|u) P(u|b), from the alias-by-URL counts n(a, u).

    Pruning P(a|u) before the product is what keeps a URL with many aliases from costing their square.
    """
    url_given_alias = stochastic(counts)
    alias_given_url = pruned(counts.T.tocsr())
    return blockwise_product(url_given_alias, alias_given_url, pruned)
