"""Row-wise operations on sparse matrices. No row may be empty."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Indices = NDArray[np.int64]
Values = NDArray[np.float64]

ENTRIES_PER_ROW = 100
NEGLIGIBLE = 1e-4
PRODUCTS_PER_BLOCK = 5_000_000


def components(size: int, starts: Indices, ends: Indices) -> Indices:
    """Label the connected components, numbered in the order of their first nodes."""
    graph = sparse.csr_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def per_entry(matrix: sparse.csr_array, reduction: np.ufunc) -> Values:
    """Each row's reduction, repeated for each of its entries."""
    return np.repeat(reduction.reduceat(matrix.data, matrix.indptr[:-1]), np.diff(matrix.indptr))


def with_values(matrix: sparse.csr_array, values: Values) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def stochastic(matrix: sparse.csr_array) -> sparse.csr_array:
    return with_values(matrix, matrix.data / per_entry(matrix, np.add))


def heaviest_columns(matrix: sparse.csr_array) -> Indices:
    """The column of each row's largest entry; the first of them in a tie."""
    columns = np.where(matrix.data == per_entry(matrix, np.maximum), matrix.indices, matrix.shape[1])
    return np.asarray(np.minimum.reduceat(columns, matrix.indptr[:-1]), dtype=np.int64)


def pruned(matrix: sparse.csr_array) -> sparse.csr_array:
    """Keep each row's largest entries, and rescale them to sum to 1."""
    kept = with_values(
        matrix, matrix.data * (matrix.data >= NEGLIGIBLE * per_entry(matrix, np.maximum))
    ).copy()
    kept.eliminate_zeros()
    for row in np.flatnonzero(np.diff(kept.indptr) > ENTRIES_PER_ROW):
        entries = slice(kept.indptr[row], kept.indptr[row + 1])
        values = kept.data[entries]
        values[np.lexsort((kept.indices[entries], -values))[ENTRIES_PER_ROW:]] = 0
    kept.eliminate_zeros()
    return stochastic(kept)


def blockwise_product(
    left: sparse.csr_array,
    right: sparse.csr_array,
    shrink: Callable[[sparse.csr_array], sparse.csr_array],
) -> sparse.csr_array:
    """shrink(left @ right), a block of rows at a time, so that the full product is never in memory."""
    work = np.cumsum(np.diff(right.indptr)[left.indices], dtype=np.int64)[left.indptr[1:] - 1]
    cuts = np.flatnonzero(np.diff(work // PRODUCTS_PER_BLOCK)) + 1
    blocks = [shrink(left[start:end] @ right) for start, end in pairwise([0, *cuts, left.shape[0]])]
    return sparse.vstack(blocks, format="csr")
