"""What the searches for every pair within a cut-off have in common, and the one over vectors."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.integer]
Found: TypeAlias = tuple[Indices, Indices, NDArray[Any]]
"""Some of a search's pairs: their rows among the queries and among the others, and a value for each."""

# One tile of a matrix of comparisons.
_TILE_ROWS, _TILE_COLUMNS = 512, 8192


def tiles(rows: int, columns: int) -> Iterator[tuple[slice, slice]]:
    for column in range(0, columns, _TILE_COLUMNS):
        for row in range(0, rows, _TILE_ROWS):
            yield slice(row, row + _TILE_ROWS), slice(column, column + _TILE_COLUMNS)


def marked(tile: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """As np.nonzero, which is ten times slower in two dimensions."""
    return np.divmod(np.flatnonzero(tile), tile.shape[1])


def cosines(a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float64]:
    """Row by row."""

    def products(x: NDArray[np.float32], y: NDArray[np.float32]) -> Any:
        return np.einsum("ij,ij->i", x, y, dtype=np.float64)

    return np.asarray(products(a, b) / np.sqrt(np.maximum(products(a, a) * products(b, b), 1e-30)))


def similar_vectors(
    queries: NDArray[np.float32], others: NDArray[np.float32], least_cosine: float
) -> Iterator[Found]:
    """The pairs of unit vectors with at least that cosine."""
    for rows, columns in tiles(len(queries), len(others)):
        found_rows, found_columns = marked(queries[rows] @ others[columns].T >= least_cosine)
        # A matrix product's rounding depends on its shape, so the pairs found are measured again.
        for start in range(0, len(found_rows), _TILE_COLUMNS):
            a = found_rows[start : start + _TILE_COLUMNS] + rows.start
            b = found_columns[start : start + _TILE_COLUMNS] + columns.start
            yield a, b, cosines(queries[a], others[b])
