"""The three kinds of distance of the papers' algorithms, each with its search. The formulas are SQL's."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linkorgs_db.engines.workspace import Workspace
from linkorgs_db.options import BY_EMBEDDING, DEFAULT_MEASURE, DEFAULT_Q, GRAM_MEASURES, JoinOptions
from linkorgs_db.udfs.overlaps import overlapping, set_sizes, thresholds_by_size
from linkorgs_db.udfs.searches import Found, Indices, cosines, similar_vectors

Column: TypeAlias = pa.Array | pa.ChunkedArray
Embed: TypeAlias = Callable[[Column], pa.Array]
Search: TypeAlias = Callable[[pa.Array, pa.Array], Iterator[Found]]

# Pairs measured at a time, which bounds the vectors and q-grams held for them.
_PAIRS = 100_000


class Space(ABC):
    """A name is a point, and a search finds the points near it."""

    has_index = False

    def __init__(self, workspace: Workspace, measure: str, q: int | None = None) -> None:
        self.workspace, self.measure, self._q = workspace, measure, q

    @abstractmethod
    def points(self, texts: pa.Table) -> Column:
        """For rows of (name, plain). NULL where a name has no point."""

    @abstractmethod
    def searcher(self, queries: pa.Array, others: pa.Array, cut_off: float) -> Search:
        """A search among any of these points, for every pair within the cut-off and perhaps a few beyond."""

    @abstractmethod
    def _compare(self, a: Column, b: Column) -> dict[str, Column]:
        """The columns that the distance's formula reads, for pairs of names."""

    def distances(self, a: Column, b: Column) -> pa.Array:
        """Between names, row by row."""
        parts = [
            self._formula(self._compare(a[start : start + _PAIRS], b[start : start + _PAIRS]))
            for start in range(0, len(a), _PAIRS)
        ]
        return pa.concat_arrays(parts) if parts else pa.nulls(0, pa.float64())

    def found_distances(self, queries: pa.Array, others: pa.Array, found: Found) -> pa.Array:
        return self._formula({"value": found[2], **self._sizes(queries, others, found[0], found[1])})

    def _sizes(self, queries: pa.Array, others: pa.Array, rows: Indices, columns: Indices) -> dict[str, Any]:
        return {}

    def _formula(self, columns: dict[str, Column]) -> pa.Array:
        return self._about("distances", columns)["distance"].combine_chunks()

    def _about(self, result: str, columns: dict[str, Column]) -> pa.Table:
        given = pa.table(columns)
        self.workspace.put("measured", given.append_column("position", pa.array(np.arange(len(given)))))
        return self._run(result)

    def _run(self, result: str, **values: Any) -> pa.Table:
        return self.workspace.run(
            "papers/formulas.sql", result=result, measure=self.measure, q=self._q, **values
        )


class GramSpace(Space):
    has_index = True

    def points(self, texts: pa.Table) -> Column:
        return self._about("gram_sets", {"plain": texts["plain"]})["grams"]

    def searcher(self, queries: pa.Array, others: pa.Array, cut_off: float) -> Search:
        for side, sets in (("left", queries), ("right", others)):
            self.workspace.put(f"{side}_sizes", pa.table({"size": np.unique(set_sizes(sets))}))
        needed = self._run("needed_overlaps", cut_off=cut_off)
        by_size = thresholds_by_size(needed, set_sizes(queries).max(), set_sizes(others).max())
        return lambda a, b: overlapping(a, b, by_size)

    def _compare(self, a: Column, b: Column) -> dict[str, Column]:
        overlaps = self._about("overlaps", {"a": a, "b": b})
        return dict(zip(overlaps.column_names, overlaps.columns, strict=True))

    def _sizes(self, queries: pa.Array, others: pa.Array, rows: Indices, columns: Indices) -> dict[str, Any]:
        return {"left_size": set_sizes(queries)[rows], "right_size": set_sizes(others)[columns]}


class EditSpace(Space):
    """Imports rapidfuzz late, since no other algorithm should wait for it."""

    def points(self, texts: pa.Table) -> Column:
        return texts["plain"]

    def searcher(self, queries: pa.Array, others: pa.Array, cut_off: float) -> Search:
        from linkorgs_db.udfs.distances import near_texts

        return lambda a, b: near_texts(a.to_pylist(), b.to_pylist(), self.measure, cut_off)

    def _compare(self, a: Column, b: Column) -> dict[str, Column]:
        from linkorgs_db.udfs.distances import edit_distances

        a, b = self._about("plain_pairs", {"a": a, "b": b}).columns
        distances = edit_distances(a.fill_null("").to_pylist(), b.fill_null("").to_pylist(), self.measure)
        return {"value": pa.array(distances, mask=~_both_valid(a, b))}


class EmbeddingSpace(Space):
    def __init__(self, workspace: Workspace, embed: Embed) -> None:
        super().__init__(workspace, "embedding")
        self._embed = embed

    def points(self, texts: pa.Table) -> Column:
        return self._embed(texts["name"])

    def searcher(self, queries: pa.Array, others: pa.Array, cut_off: float) -> Search:
        least = self._run("least_cosine", cut_off=cut_off)["least_cosine"][0].as_py()
        return lambda a, b: similar_vectors(_matrix(a), _matrix(b), least)

    def _compare(self, a: Column, b: Column) -> dict[str, Column]:
        a, b = self._embed(a), self._embed(b)
        valid, values = _both_valid(a, b), np.zeros(len(a))
        if valid.any():
            values[valid] = cosines(_matrix(a.filter(valid)), _matrix(b.filter(valid)))
        return {"value": pa.array(values, mask=~valid)}


def space_for(workspace: Workspace, options: JoinOptions, embed: Embed) -> Space:
    if options.algorithm in BY_EMBEDDING:
        return EmbeddingSpace(workspace, embed)
    measure = options.measure or DEFAULT_MEASURE
    if measure in GRAM_MEASURES:
        return GramSpace(workspace, measure, options.q or DEFAULT_Q)
    return EditSpace(workspace, measure)


def _matrix(vectors: pa.Array) -> NDArray[np.float32]:
    matrix: NDArray[np.float32] = vectors.flatten().to_numpy().reshape(len(vectors), -1)
    return matrix


def _both_valid(a: Column, b: Column) -> NDArray[np.bool_]:
    valid: NDArray[np.bool_] = np.asarray(a.is_valid()) & np.asarray(b.is_valid())
    return valid
