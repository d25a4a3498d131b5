"""Vector primitives. In DuckDB a vector is the number of a row here, so joins move four bytes of it."""

import threading

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Scores held at once by the exact search: small enough to stay near the processor.
_SEARCH_CELLS = 2_000_000


class VectorStore:
    """Rows below `len(grams)` are the model's; sums of rows follow them.

    Entries are whole numbers, which float32 adds exactly, so a sum does not depend on its order.
    """

    def __init__(self, grams: NDArray[np.int8]) -> None:
        self._grams = grams
        self._lock = threading.Lock()
        self.clear()

    def clear(self) -> None:
        self._sums: Floats = np.empty((1024, self._grams.shape[1]), np.float32)
        self._lengths: Floats = np.empty(1024, np.float32)
        self._count = 0

    def reserve(self, rows: int) -> None:
        """Make room for `rows` more. Memory that is never written costs nothing."""
        if self._count + rows > len(self._sums):
            size = max(self._count + rows, 2 * len(self._sums))
            sums, lengths = np.empty((size, self._sums.shape[1]), np.float32), np.empty(size, np.float32)
            sums[: self._count], lengths[: self._count] = (
                self._sums[: self._count],
                self._lengths[: self._count],
            )
            self._sums, self._lengths = sums, lengths

    def sum_vectors(self, lists: pa.ChunkedArray) -> pa.Array:
        groups = lists.combine_chunks()
        offsets, terms = groups.offsets.to_numpy(), groups.values.to_numpy()
        sizes = np.diff(offsets)
        # Longest first, so that the groups with a k-th term are a prefix, added in one operation.
        order = np.argsort(-sizes, kind="stable")
        starts, remaining = offsets[order], len(sizes) - np.cumsum(np.bincount(sizes))
        totals = np.zeros((len(sizes), self._grams.shape[1]), np.float32)
        for k, count in enumerate(remaining[:-1]):
            totals[:count] += self._any_rows(terms[starts[:count] + k])
        numbers = np.empty(len(sizes), np.int32)
        numbers[order] = self.append(totals)
        return pa.array(numbers)

    def length(self, numbers: pa.ChunkedArray) -> pa.Array:
        return pa.array(self._lengths[self._positions(numbers)].astype(np.float64))

    def cosine(self, a: pa.ChunkedArray, b: pa.ChunkedArray) -> pa.Array:
        first, second = self._positions(a), self._positions(b)
        products = np.einsum("ij,ij->i", self._sums.take(first, 0), self._sums.take(second, 0))
        scale = self._lengths[first].astype(np.float64) * self._lengths[second]
        return pa.array(products / np.maximum(scale, 1))

    def unit_vectors(self, numbers: pa.Array | pa.ChunkedArray) -> Floats:
        positions = self._positions(numbers)
        vectors: Floats = self._sums.take(positions, 0)
        vectors /= np.maximum(self._lengths[positions], 1)[:, None]
        return vectors

    def rows(self, numbers: pa.ChunkedArray) -> Floats:
        """Zeros for NULL."""
        rows = np.zeros((len(numbers), self._sums.shape[1]), np.float32)
        rows[np.asarray(numbers.is_valid())] = self._sums.take(self._positions(numbers.drop_null()), 0)
        return rows

    def nearest(self, queries: pa.ChunkedArray, others: pa.ChunkedArray, count: pa.ChunkedArray) -> pa.Array:
        """One list of (left_id, block, right_id), from one list of (id, block, vector) for each side."""
        asked, known = queries[0].values, others[0].values
        blocks = pa.concat_arrays([pa.array([""]), asked.field("block"), known.field("block")])
        codes = blocks.dictionary_encode().indices.to_numpy()
        asked_blocks, known_blocks = codes[1 : len(asked) + 1], codes[len(asked) + 1 :]
        asked_vectors, known_vectors = (
            self.unit_vectors(asked.field("vector")),
            self.unit_vectors(known.field("vector")),
        )
        rows, columns = [], []
        step = max(64, _SEARCH_CELLS // len(known))
        for start in range(0, len(asked), step):
            scores = asked_vectors[start : start + step] @ known_vectors.T
            if codes.any():
                own = asked_blocks[start : start + step, None]
                scores[(own != 0) & (known_blocks != 0) & (own != known_blocks)] = -np.inf
            each = np.arange(len(scores))
            for _ in range(count[0].as_py()):
                best = scores.argmax(1)
                allowed = scores[each, best] > -np.inf
                rows.append(start + each[allowed])
                columns.append(best[allowed])
                scores[each, best] = -np.inf
        return _found(asked, rows, known, columns)

    def _positions(self, numbers: pa.Array | pa.ChunkedArray) -> NDArray[np.int32]:
        positions: NDArray[np.int32] = np.asarray(numbers) - len(self._grams)
        return positions

    def _any_rows(self, numbers: NDArray[np.int32]) -> Floats | NDArray[np.int8]:
        is_gram = numbers < len(self._grams)
        if is_gram.all():
            return self._grams.take(numbers, 0)
        rows: Floats = self._sums.take(numbers - len(self._grams), 0, mode="clip")
        rows[is_gram] = self._grams.take(numbers[is_gram], 0)
        return rows

    def append(self, vectors: Floats) -> NDArray[np.int32]:
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        with self._lock:
            self.reserve(len(vectors))
            start, self._count = self._count, self._count + len(vectors)
            self._sums[start : self._count], self._lengths[start : self._count] = vectors, lengths
        return np.arange(len(vectors), dtype=np.int32) + np.int32(start + len(self._grams))


def _found(
    asked: pa.Array, rows: list[NDArray[np.intp]], known: pa.Array, columns: list[NDArray[np.intp]]
) -> pa.Array:
    left, right = asked.take(np.concatenate(rows)), known.take(np.concatenate(columns))
    found = pa.StructArray.from_arrays(
        [left.field("id"), left.field("block"), right.field("id")], ["left_id", "block", "right_id"]
    )
    return pa.ListArray.from_arrays([0, len(found)], found)
