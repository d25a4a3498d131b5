"""What every heavy encoder offers."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkorgs_db.progress import progress

Vectors = NDArray[np.float32]
CHUNK = 1024


class Encoder(ABC):
    identity: str
    """Changes whenever the weights do. Vectors may be compared only if their identities are equal."""
    dimensions: int

    def encode(self, names: Sequence[str]) -> Vectors:
        """One unit vector per name."""
        # A fixed order keeps rounding independent of the rows' order; going by length saves padding.
        distinct = sorted(set(names), key=lambda name: (len(name), name))
        vectors = np.empty((len(distinct), self.dimensions), np.float32)
        with progress("Embedding", len(distinct), "names") as advance:
            for start in range(0, len(distinct), CHUNK):
                chunk = distinct[start : start + CHUNK]
                vectors[start : start + CHUNK] = unit_rows(self._encode_chunk(chunk))
                advance(len(chunk))
        row_of = {name: row for row, name in enumerate(distinct)}
        return vectors[[row_of[name] for name in names]]

    @abstractmethod
    def _encode_chunk(self, names: list[str]) -> Vectors: ...

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """With `files`, what a model folder keeps to restore this encoder. Includes its `kind`."""

    def files(self) -> dict[str, bytes]:
        return {}


def unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.maximum(lengths, np.finfo(np.float32).tiny)).astype(np.float32)


def content_identity(kind: str, contents: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return f"{kind}-{digest.hexdigest()[:16]}"
