"""A heavy encoder's vectors, as the primitives that sql/matching/heavy.sql calls."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

import duckdb
import numpy as np
import pyarrow as pa

from linkorgs_db.embedded.workspace import FOUND, SEARCHED, Workspace
from linkorgs_db.encoders.base import Encoder, Vectors
from linkorgs_db.encoders.stored import SETTING, heavy_encoder
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.files import Model
from linkorgs_db.udfs.vectors import VectorStore

KnownVectors = Callable[[list[str]], Mapping[str, Vectors]]
"""Those of the names' vectors that the model's heavy encoder has already computed."""

# Vectors outlive a call, since encoding is the slow part, until they hold this many numbers.
_KEPT_NUMBERS = 100_000_000
# The store expects sums of whole numbers, far longer than 1. A power of two scales without rounding.
_SCALE = 1024


class HeavyVectors(VectorStore):
    def __init__(self, model: Model, known: KnownVectors | None) -> None:
        self._model, self._known = model, known
        self._dimensions: int = model.settings[SETTING]["dimensions"]
        self._numbers: dict[str, int] = {}
        self._encoding = threading.Lock()
        self._failure: LinkOrgsError | None = None
        super().__init__(np.zeros((0, self._dimensions), np.int8))

    @cached_property
    def _encoder(self) -> Encoder:
        return heavy_encoder(self._model)

    def register_in(self, workspace: Workspace) -> None:
        workspace.register("heavy_vector", self.numbers, ["VARCHAR"], "INTEGER")
        workspace.register("heavy_cosine", self.cosine, ["INTEGER", "INTEGER"], "DOUBLE")
        workspace.register("heavy_nearest", self.nearest, [SEARCHED, SEARCHED, "INTEGER"], FOUND)

    def numbers(self, names: pa.Array | pa.ChunkedArray) -> pa.Array:
        """Each name's row in the store, which is filled as names arrive."""
        texts = names.to_pylist()
        with self._encoding:
            if missing := sorted({name for name in texts if name not in self._numbers}):
                try:
                    rows = self._append(self._vectors_of(missing) * _SCALE)
                except LinkOrgsError as error:
                    self._failure = error
                    raise
                self._numbers.update(zip(missing, rows.tolist(), strict=True))
            return pa.array([self._numbers[name] for name in texts], pa.int32())

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Around one call to the matcher. DuckDB would bury a function's error in a traceback of its own."""
        self._failure = None
        try:
            yield
        except duckdb.Error:
            if self._failure:
                raise self._failure from None
            raise
        finally:
            if len(self._numbers) * self._dimensions > _KEPT_NUMBERS:
                self._numbers.clear()
                self.clear()

    def _vectors_of(self, names: list[str]) -> Vectors:
        known = self._known(names) if self._known else {}
        found = {name: known[name] for name in names if name in known}
        # The encoder, and torch with it, loads only if some name has no stored vector.
        if unknown := [name for name in names if name not in found]:
            found.update(zip(unknown, self._encoder.encode(unknown), strict=True))
        return np.array([found[name] for name in names], np.float32)
