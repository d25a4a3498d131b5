"""Make `linkorgs_match` quick in a cross join, which DuckDB hands over 2,048 pairs at a time.

The matching SQL costs as much to start as to score such a batch, and nearly every pair in it is unrelated.
So once batches have cost about what the whole rectangle of expected names would, its few related pairs are
found and scored in one go. What is expected only decides when that happens, and never an answer.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

# A rectangle of this many pairs takes a few times as long as one batch.
_PAIRS_PER_BATCH = 10_000_000
# A large rectangle is scored in strips, so that memory holds only its related pairs.
_PAIRS_PER_STRIP = 100_000_000


@dataclass(frozen=True)
class _Rectangle:
    """Names by their sorted hashes, and the related pairs by their sorted cells."""

    left: Hashes
    right: Hashes
    cells: NDArray[np.int64]
    probabilities: NDArray[np.float64]

    def look_up(self, a: Hashes, b: Hashes) -> NDArray[np.float64] | None:
        rows, columns = _positions(self.left, a), _positions(self.right, b)
        if rows is None or columns is None:
            return None
        cells = np.broadcast_to(rows * len(self.right) + columns, len(a))
        # A batch of a cross join lies in a short run of cells, which is much quicker to search.
        first, last = np.searchsorted(self.cells, [cells.min(), cells.max()])
        found = first + np.searchsorted(self.cells[first:last], cells)
        return np.where(self.cells[found] == cells, self.probabilities[found], 0)


class PairCache:
    """Thread-safe. A name travels with its 64-bit hash, by which it is looked up."""

    def __init__(
        self,
        score_pairs: Callable[[pa.Array, pa.Array], pa.Array],
        related_pairs: Callable[[pa.Array, pa.Array], pa.Table] | None,
    ) -> None:
        self._score_pairs, self._related_pairs = score_pairs, related_pairs
        self._score_one = lru_cache(maxsize=10_000)(
            lambda a, b: score_pairs(pa.array([a], pa.string()), pa.array([b], pa.string()))
        )
        self._lock = threading.Lock()
        self._expected: tuple[list[pa.Table], list[pa.Table]] = ([], [])
        self._counts = [0, 0]
        self._answering = False
        self._batches = 0
        self._rectangle: _Rectangle | None = None

    def expect(self, names: pa.Array, hashes: pa.Array, sides: pa.Array) -> pa.Array:
        """Note the names that will come as first (0) or second (1) argument."""
        side = sides[0].as_py()
        with self._lock:
            if self._answering:
                self._expected, self._counts, self._answering, self._batches = ([], []), [0, 0], False, 0
            # Copied, since DuckDB reuses its buffers. NULL stands in as a blank, which matches nothing.
            rows = np.arange(len(names))
            self._expected[side].append(
                pa.table({"hash": hashes.take(rows), "name": names.take(rows).fill_null("")})
            )
            self._counts[side] += len(names)
        return pa.nulls(len(names), pa.bool_())

    def probabilities(self, a: pa.Array, b: pa.Array, a_hashes: pa.Array, b_hashes: pa.Array) -> pa.Array:
        self._answering = True
        hashes = a_hashes.to_numpy(), b_hashes.to_numpy()
        rectangle = self._rectangle
        found = rectangle.look_up(*hashes) if rectangle else None
        if found is None and len(a) > 1:
            rectangle = self._rectangle_if_due()
            found = rectangle.look_up(*hashes) if rectangle else None
        if found is None:
            return self._score_one(a[0].as_py(), b[0].as_py()) if len(a) == 1 else self._score_pairs(a, b)
        has_null = a.null_count or b.null_count
        return pa.array(found, mask=np.asarray(a.is_null()) | np.asarray(b.is_null()) if has_null else None)

    def _rectangle_if_due(self) -> _Rectangle | None:
        with self._lock:
            self._batches += 1
            if (
                self._related_pairs
                and 0 < self._counts[0] * self._counts[1] <= self._batches * _PAIRS_PER_BATCH
            ):
                left, right = (_distinct(parts) for parts in self._expected)
                self._expected, self._counts = ([], []), [0, 0]
                self._rectangle = _score_rectangle(left, right, self._related_pairs)
            return self._rectangle


def _distinct(parts: list[pa.Table]) -> pa.Table:
    rows = pa.concat_tables(parts)
    return rows.take(np.unique(rows["hash"].to_numpy(), return_index=True)[1])


def _score_rectangle(
    left: pa.Table, right: pa.Table, related_pairs: Callable[[pa.Array, pa.Array], pa.Table]
) -> _Rectangle:
    # One last cell past the end keeps every search in bounds.
    cells, probabilities = [np.array([len(left) * len(right)])], [np.zeros(1)]
    step = max(1, _PAIRS_PER_STRIP // len(right))
    for start in range(0, len(left), step):
        rows, columns, values = (
            column.to_numpy()
            for column in related_pairs(left["name"][start : start + step], right["name"]).columns
        )
        cells.append((start + rows) * len(right) + columns)
        probabilities.append(values)
    all_cells = np.concatenate(cells)
    order = np.argsort(all_cells)
    return _Rectangle(
        left["hash"].to_numpy(),
        right["hash"].to_numpy(),
        all_cells[order],
        np.concatenate(probabilities)[order],
    )


def _positions(known: Hashes, wanted: Hashes) -> NDArray[np.int64] | None:
    """Where each wanted hash is, or None if one is missing. One value stands for a batch of equal ones."""
    if (wanted == wanted[0]).all():
        wanted = wanted[:1]
    positions = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return positions if (known[positions] == wanted).all() else None
