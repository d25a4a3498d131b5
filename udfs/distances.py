"""The edit distances of R's stringdist, from rapidfuzz."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, DamerauLevenshtein, Hamming, Indel, Jaro, JaroWinkler, Levenshtein

from linkorgs_db.udfs.searches import Found, marked, tiles

# stringdist's "lcs" counts the unpaired characters, and its "jw" has no prefix bonus by default.
_SCORERS: dict[str, Callable[..., Any]] = {
    "lv": Levenshtein.distance,
    "osa": OSA.distance,
    "dl": DamerauLevenshtein.distance,
    "lcs": Indel.distance,
    "hamming": Hamming.distance,
    "jw": Jaro.distance,
    "winkler": JaroWinkler.distance,
}
_SOUNDS = str.maketrans("bfpvcgjkqsxzdtlmnraeiouy", "111122222222334556000000", "hw")


def edit_distances(a: list[str], b: list[str], measure: str) -> NDArray[np.float64]:
    """Row by row."""
    if measure == "soundex":
        return np.array([_soundex(x) != _soundex(y) for x, y in zip(a, b, strict=True)], np.float64)
    distances: NDArray[np.float64] = process.cpdist(a, b, scorer=_SCORERS[measure], dtype=np.float64)
    if measure == "hamming":
        distances[_lengths(a) != _lengths(b)] = np.inf
    return distances


def near_texts(queries: list[str], others: list[str], measure: str, cut_off: float) -> Iterator[Found]:
    """Every pair within the cut-off, and perhaps some beyond it."""
    query_texts, other_texts = np.array(queries, object), np.array(others, object)
    candidates = _similar_sounds if measure == "soundex" else _similar_spellings
    for rows, columns in candidates(query_texts, other_texts, measure, cut_off):
        yield (
            rows,
            columns,
            edit_distances(query_texts[rows].tolist(), other_texts[columns].tolist(), measure),
        )


def _similar_spellings(
    queries: NDArray[Any], others: NDArray[Any], measure: str, cut_off: float
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    if measure in ("jw", "winkler"):
        scorer, bound, length_gap, cells = _SCORERS[measure], min(cut_off + 1e-6, 1), np.inf, "float32"
    else:
        edits = int(min(cut_off + 1e-6, 1e6))
        # Each edit is at most a deletion and an insertion, and these are much faster to count.
        scorer, bound = (Indel.distance, 2 * edits) if measure == "dl" else (_SCORERS[measure], edits)
        length_gap, cells = 0 if measure == "hamming" else edits, "int32"
    query_lengths, other_lengths = _lengths(queries), _lengths(others)
    query_order, other_order = np.argsort(query_lengths), np.argsort(other_lengths)
    for row_tile, column_tile in tiles(len(queries), len(others)):
        rows, columns = query_order[row_tile], other_order[column_tile]
        shortest, longest = query_lengths[rows[0]] - length_gap, query_lengths[rows[-1]] + length_gap
        columns = columns[(other_lengths[columns] >= shortest) & (other_lengths[columns] <= longest)]
        if len(columns):
            tile = process.cdist(
                queries[rows], others[columns], scorer=scorer, score_cutoff=bound, dtype=np.dtype(cells)
            )
            found_rows, found_columns = marked(tile <= bound)
            yield rows[found_rows], columns[found_columns]


def _similar_sounds(
    queries: NDArray[Any], others: NDArray[Any], _measure: str, cut_off: float
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    key = _soundex if cut_off < 1 else lambda _: ""
    alike: dict[str, list[int]] = {}
    for column, text in enumerate(others):
        alike.setdefault(key(text), []).append(column)
    for row, text in enumerate(queries):
        if columns := alike.get(key(text)):
            yield np.full(len(columns), row), np.array(columns)


@lru_cache(maxsize=1 << 18)
def _soundex(text: str) -> str:
    """A text without Latin letters is its own code, or all such texts would sound alike."""
    letters = re.sub("[^a-z]", "", text)
    if not letters:
        return text
    sounds = (letters[0].translate(_SOUNDS) or "0") + letters[1:].translate(_SOUNDS)
    digits = "".join(sound for sound, _ in groupby(sounds))[1:].replace("0", "")
    return letters[0] + digits[:3].ljust(3, "0")


def _lengths(texts: list[str] | NDArray[Any]) -> NDArray[np.int64]:
    return np.fromiter(map(len, texts), np.int64, len(texts))
