"""Everything that can be asked about names, answered by the shared SQL on a private DuckDB."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from linkorgs_db.embedded import combined, papers, spaces
from linkorgs_db.embedded.heavy import HeavyVectors, KnownVectors
from linkorgs_db.embedded.pair_cache import PairCache
from linkorgs_db.embedded.workspace import DirectoryTable, Workspace
from linkorgs_db.limits import check_names
from linkorgs_db.model.files import Model
from linkorgs_db.options import GRAM_MEASURES, JoinOptions

Texts: TypeAlias = pa.Array | pa.ChunkedArray


class Matcher:
    """Thread-safe. Methods that take arrays return one value a row, and NULL for NULL."""

    def __init__(
        self,
        model: Model,
        directory_table: DirectoryTable,
        *,
        threads: int | None = None,
        memory_limit: str | None = None,
        known_vectors: KnownVectors | None = None,
    ) -> None:
        self.model = model
        self._directory_table, self._threads, self._memory_limit = directory_table, threads, memory_limit
        self._lock = threading.RLock()
        self._heavy = HeavyVectors(model, known_vectors) if "heavy_encoder" in model.settings else None
        self._depth = 0
        # `probabilities` for a query that asks a batch at a time. A heavy encoder can relate any pair.
        self.pair_cache = PairCache(self.probabilities, None if self._heavy else self._related_pairs)

    @cached_property
    def _workspace(self) -> Workspace:
        workspace = Workspace(
            self.model, self._directory_table, threads=self._threads, memory_limit=self._memory_limit
        )
        if self._heavy:
            self._heavy.register_in(workspace)
        return workspace

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        """The workspace, for this thread alone. What is put in it is dropped when its outermost use ends."""
        with (
            self._lock,
            self._heavy.in_use() if self._heavy else nullcontext(),
            threadpool_limits(self._threads, "blas") if self._threads else nullcontext(),
        ):
            self._depth += 1
            try:
                yield self._workspace
            finally:
                self._depth -= 1
                if not self._depth:
                    self._workspace.clear()

    def join(
        self, left: pa.Table, right: pa.Table, options: JoinOptions, overrides: pa.Table | None = None
    ) -> pa.Table:
        """Link two tables of `name`, and optionally `block` and `url`, as `linkorgs_join` does."""
        check_names(left["name"], lambda row: f"the left table, row {row + 1}")
        check_names(right["name"], lambda row: f"the right table, row {row + 1}")
        with self.workspace() as workspace:
            if options.algorithm == "combined":
                return combined.join(workspace, left, right, options, overrides)
            return papers.join(
                spaces.space_for(workspace, options, self.embed), left, right, options, overrides
            )

    def distance(self, a: Texts, b: Texts, measure: str, q: int) -> pa.Array:
        """A string distance of the papers. `q` counts only for the measures that have q-grams."""
        options = JoinOptions(algorithm="fuzzy", measure=measure, q=q if measure in GRAM_MEASURES else None)
        with self.workspace() as workspace:
            space = spaces.space_for(workspace, options, self.embed)
            return space.distances(*_numbered(a=a, b=b).select(["a", "b"]).columns)

    def probabilities(self, a: Texts, b: Texts) -> pa.Array:
        return self._about_pairs(a, b, "probability")["result"].combine_chunks()

    def explain(self, a: Texts, b: Texts) -> pa.Array:
        return self._about_pairs(a, b, "explanation")["result"].combine_chunks()

    def signals(self, a: Texts, b: Texts) -> pa.Table:
        """The signals of the related pairs, with each one's `position` in the input."""
        return self._about_pairs(a, b, "signals")

    def normalize(self, names: Texts) -> pa.Array:
        return self._about_names(names, "core")["result"].combine_chunks()

    def block_keys(self, values: Texts) -> pa.Array:
        return self._about_names(values, "block_key")["result"].combine_chunks()

    def lookup_keys(self, names: Texts) -> pa.Table:
        return self._about_names(names, "lookup_keys")

    def resolve(self, names: Texts) -> pa.Table:
        return self._about_names(names, "resolutions")

    def embed(self, names: Texts) -> pa.Array:
        """Unit vectors of the active encoder. A blank or a placeholder has none."""
        with self.workspace() as workspace:
            workspace.put("given", _numbered(name=names))
            rows = workspace.run("embedded/names.sql", result="vector")["result"].combine_chunks()
            vectors = (self._heavy or workspace.vectors).unit_vectors(rows.drop_null())
        offsets = np.concatenate([[0], np.cumsum(np.asarray(rows.is_valid()))]) * vectors.shape[1]
        return pa.ListArray.from_arrays(offsets.astype(np.int32), vectors.ravel(), mask=rows.is_null())

    def warm_up(self) -> None:
        """Load what the default algorithm reads, on another core, while the caller reads its names."""

        def load() -> None:
            # The first real call meets any fault again, and reports it.
            with suppress(Exception), self.workspace() as workspace:
                workspace.load_tables(["directory_keys", "words", "grams"])

        threading.Thread(target=load).start()

    def interrupt(self) -> None:
        self._workspace.interrupt()

    def _related_pairs(self, left: Texts, right: Texts) -> pa.Table:
        with self.workspace() as workspace:
            workspace.put("left_given", _numbered(name=left))
            workspace.put("right_given", _numbered(name=right))
            return workspace.run("embedded/related_pairs.sql")

    def _about_pairs(self, a: Texts, b: Texts, result: str) -> pa.Table:
        with self.workspace() as workspace:
            workspace.put("given", _numbered(a=a, b=b))
            return workspace.run("embedded/pairs.sql", result=result)

    def _about_names(self, names: Texts, result: str) -> pa.Table:
        with self.workspace() as workspace:
            workspace.put("given", _numbered(name=names))
            return workspace.run("embedded/names.sql", result=result)


def _numbered(**columns: Texts) -> pa.Table:
    rows = pa.table({name: texts.cast(pa.string()) for name, texts in columns.items()})
    for texts in rows.columns:
        check_names(texts, lambda row: "a name")
    return rows.append_column("position", pa.array(np.arange(len(rows))))
