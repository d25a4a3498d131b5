"""Find every pair of names within a cut-off, block by block and in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.limits import MAX_PAIRS, TOO_MANY_PAIRS
from linkorgs_db.papers.spaces import Space
from linkorgs_db.progress import progress
from linkorgs_db.udfs.searches import Indices

# For the distances that no index can search exactly. It is several minutes' work.
MAX_COMPARISONS = 100_000_000_000

# Names of the larger side that are turned into points at a time.
_BATCH = 131_072
_FOUND = pa.schema({"left_id": pa.int64(), "right_id": pa.int64(), "distance": pa.float64()})


@dataclass(frozen=True)
class _Points:
    ids: Indices
    blocks: Indices
    points: pa.Array


def pairs_within(space: Space, left: pa.Table, right: pa.Table, cut_off: float) -> pa.Table:
    """Rows of (left_id, right_id, distance), a few past the cut-off. Sides have (id, name, plain, block)."""
    if len(left) > len(right):
        found = pairs_within(space, right, left, cut_off)
        return found.rename_columns(["right_id", "left_id", "distance"]).select(_FOUND.names)
    if not len(left):
        return _FOUND.empty_table()
    left, right = _with_block_numbers(left, right)
    if not space.has_index:
        _check_comparisons(left["block"].to_numpy(), right["block"].to_numpy(), space.measure)
    queries, parts, count = _points(space, left), [_FOUND.empty_table()], 0
    with progress("Searching", len(right), "names") as advance:
        for start in range(0, len(right), _BATCH):
            batch = right.slice(start, _BATCH)
            part = _search(space, queries, _points(space, batch), cut_off, MAX_PAIRS - count)
            parts.append(part)
            count += len(part)
            advance(len(batch))
    return pa.concat_tables(parts)


def _search(space: Space, queries: _Points, others: _Points, cut_off: float, room: int) -> pa.Table:
    search, pieces = space.searcher(queries.points, others.points, cut_off), []
    for rows, columns in _block_pairs(queries.blocks, others.blocks):
        for found_rows, found_columns, values in search(
            queries.points.take(rows), others.points.take(columns)
        ):
            pieces.append((rows[found_rows], columns[found_columns], values))
            room -= len(values)
            if room < 0:
                raise LinkOrgsError(TOO_MANY_PAIRS)
    if not pieces:
        return _FOUND.empty_table()
    rows, columns, values = map(np.concatenate, zip(*pieces, strict=True))
    distances = space.found_distances(
        queries.points, others.points, (rows, columns, values.astype(np.float64))
    )
    return pa.table([queries.ids[rows], others.ids[columns], distances], schema=_FOUND)


def _points(space: Space, texts: pa.Table) -> _Points:
    rows = pa.table({"id": texts["id"], "block": texts["block"], "point": space.points(texts)}).drop_null()
    return _Points(rows["id"].to_numpy(), rows["block"].to_numpy(), rows["point"].combine_chunks())


def _with_block_numbers(left: pa.Table, right: pa.Table) -> tuple[pa.Table, pa.Table]:
    """A blank block is number 0. The right side is sorted, so that a batch holds few blocks."""
    blocks = pa.chunked_array([[""], *left["block"].chunks, *right["block"].chunks]).combine_chunks()
    numbers = blocks.dictionary_encode().indices[1:]
    left = left.drop_columns("block").append_column("block", numbers[: len(left)])
    right = right.drop_columns("block").append_column("block", numbers[len(left) :])
    return left, right.sort_by("block")


def _block_pairs(left: Indices, right: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Rows and columns that cover, once each, the pairs whose blocks agree. A blank agrees with all."""
    lefts, rights = _rows_by_block(left), _rows_by_block(right)
    nothing = np.empty(0, np.int64)
    parts = [(lefts.pop(0, nothing), np.arange(len(right))), (np.flatnonzero(left), rights.pop(0, nothing))]
    parts += [(lefts[block], rights[block]) for block in lefts.keys() & rights.keys()]
    return ((rows, columns) for rows, columns in parts if len(rows) and len(columns))


def _rows_by_block(blocks: Indices) -> dict[int, Indices]:
    order = np.argsort(blocks, kind="stable")
    numbers, starts = np.unique(blocks[order], return_index=True)
    return dict(zip(numbers.tolist(), np.split(order, starts)[1:], strict=True))


def _check_comparisons(left: Indices, right: Indices, measure: str) -> None:
    comparisons = sum(len(rows) * len(columns) for rows, columns in _block_pairs(left, right))
    if comparisons > MAX_COMPARISONS:
        raise LinkOrgsError(
            f"an exact search by {measure} would compare {comparisons:,} pairs, over the limit of "
            f"{MAX_COMPARISONS:,}; use blocks, the measure jaccard or the default algorithm"
        )
