"""Find every pair of sets that share enough members, through an inverted index and a filter on sizes."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linkorgs_db.udfs.searches import Found, Indices

# A member held by more than one set in this many gets a row of bytes, which adds faster than a list.
_COMMON = 64
# Sets indexed at a time, so that a search's counters stay in the processor's cache.
_INDEXED = 65_536
_NEVER = np.iinfo(np.int16).max


def set_sizes(sets: pa.ListArray) -> Indices:
    return np.diff(sets.offsets.to_numpy())


def thresholds_by_size(needed: pa.Table, largest_query: int, largest_other: int) -> NDArray[np.int16]:
    """Rows of (left_size, right_size, needed) as a matrix. Sizes without a row never match."""
    by_size = np.full((largest_query + 1, largest_other + 1), _NEVER, np.int16)
    by_size[needed["left_size"].to_numpy(), needed["right_size"].to_numpy()] = needed["needed"].to_numpy()
    return by_size


def overlapping(queries: pa.ListArray, others: pa.ListArray, by_size: NDArray[np.int16]) -> Iterator[Found]:
    """The pairs that share as many members as `by_size` asks of their sizes."""
    query_sizes, other_sizes = set_sizes(queries), set_sizes(others)
    members = queries.flatten().dictionary_encode()
    members_of = np.split(members.indices.to_numpy(), np.cumsum(query_sizes)[:-1])
    order = np.argsort(other_sizes, kind="stable")
    for start in range(0, len(order), _INDEXED):
        indexed = order[start : start + _INDEXED]
        index = _Index(others.take(indexed), members.dictionary)
        for size in np.unique(query_sizes):
            thresholds = by_size[size, other_sizes[indexed]]
            reachable = np.flatnonzero(thresholds < _NEVER)
            if not len(reachable):
                continue
            window = slice(reachable[0], reachable[-1] + 1)
            # Bytes are twice as fast to add, where they are enough.
            thresholds = np.minimum(thresholds[window], size + 1).astype(np.min_scalar_type(size + 1))
            for query in np.flatnonzero(query_sizes == size):
                places, shared = index.search(members_of[query], window, thresholds)
                if len(places):
                    yield np.full(len(places), query), indexed[places], shared


class _Index:
    """Which of `sets` hold each member of the vocabulary."""

    def __init__(self, sets: pa.ListArray, vocabulary: pa.Array) -> None:
        numbers = pc.index_in(sets.flatten(), vocabulary)
        places = np.repeat(np.arange(len(sets)), set_sizes(sets))[np.asarray(numbers.is_valid())]
        members = numbers.drop_null().to_numpy()
        counts = np.bincount(members, minlength=len(vocabulary))
        common = np.flatnonzero(counts * _COMMON > len(sets))
        self._row_of = np.full(len(vocabulary), -1)
        self._row_of[common] = np.arange(len(common))
        rows = self._row_of[members]
        self._rows = np.zeros((len(common), len(sets)), np.uint8)
        self._rows[rows[rows >= 0], places[rows >= 0]] = 1
        counts[common] = 0
        self._starts = np.concatenate([[0], np.cumsum(counts)]).tolist()
        self._places = places[rows < 0][np.argsort(members[rows < 0], kind="stable")]

    def search(
        self, members: Indices, window: slice, thresholds: NDArray[np.unsignedinteger]
    ) -> tuple[Indices, NDArray[np.unsignedinteger]]:
        rows = self._row_of[members]
        counters = np.zeros(self._rows.shape[1], thresholds.dtype)
        shared = counters[window]
        for member, row in zip(members.tolist(), rows.tolist(), strict=True):
            if row >= 0:
                shared += self._rows[row, window]
            else:
                counters[self._places[self._starts[member] : self._starts[member + 1]]] += 1
        enough = np.flatnonzero(shared >= thresholds)
        return enough + window.start, shared[enough]
