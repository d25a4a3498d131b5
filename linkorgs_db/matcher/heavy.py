"""A heavy encoder's vectors, as the primitives that sql/matching/heavy.sql calls."""

import threading
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa

from linkorgs_db.model.encoders.base import Encoder, Vectors
from linkorgs_db.model.encoders.stored import SETTING, heavy_encoder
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
        super().__init__(np.zeros((0, self._dimensions), np.int8))

    @cached_property
    def _encoder(self) -> Encoder:
        return heavy_encoder(self._model)

    def numbers(self, names: pa.Array | pa.ChunkedArray) -> pa.Array:
        """Each name's row in the store, which is filled as names arrive."""
        texts = names.to_pylist()
        with self._encoding:
            if missing := sorted({name for name in texts if name not in self._numbers}):
                rows = self.append(self._vectors_of(missing) * _SCALE)
                self._numbers.update(zip(missing, rows.tolist(), strict=True))
            return pa.array([self._numbers[name] for name in texts], pa.int32())

    def shrink(self) -> None:
        """Between calls, forget the vectors if they have grown too many."""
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
