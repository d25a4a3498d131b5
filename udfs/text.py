"""Look characters and words up in the model's tables."""

from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc


class TextTables:
    def __init__(self, folds: pa.Table, lexicon: pa.Table) -> None:
        self._folds = folds
        self._words = lexicon["word"].combine_chunks()
        self._replacements = lexicon["replacement"].combine_chunks()

    def fold(self, texts: pa.ChunkedArray) -> pa.Array:
        return pc.ascii_lower(_translate(texts, self._folded))

    def transliterate(self, texts: pa.ChunkedArray) -> pa.Array:
        return _translate(texts, self._latin)

    def replace_words(self, texts: pa.ChunkedArray) -> pa.Array:
        """Replace each word that the lexicon has, and leave one space between words."""
        lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(texts.combine_chunks()))
        words = lists.values
        replaced = pc.coalesce(self._replacements.take(pc.index_in(words, self._words)), words)
        return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, replaced), " ")

    @cached_property
    def _folded(self) -> dict[int, str]:
        return self._by_code_point("folded")

    @cached_property
    def _latin(self) -> dict[int, str]:
        return self._by_code_point("latin")

    def _by_code_point(self, column: str) -> dict[int, str]:
        rows = self._folds.filter(self._folds[column].is_valid())
        return dict(zip(map(ord, rows["character"].to_pylist()), rows[column].to_pylist(), strict=True))


def _translate(texts: pa.ChunkedArray, table: dict[int, str]) -> pa.Array:
    return pa.array([text.translate(table) for text in texts.to_pylist()], pa.string())
