"""The `vectors` encoder: vectors that a user computed elsewhere."""

import io
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.encoders.base import Encoder, Vectors, content_identity

VECTORS_FILE = "encoder.parquet"


class GivenVectors(Encoder):
    def __init__(self, names: list[str], vectors: Vectors) -> None:
        """`names` are distinct and trimmed."""
        order = sorted(range(len(names)), key=names.__getitem__)
        self.names = [names[row] for row in order]
        self.vectors = vectors[order]
        self.dimensions = vectors.shape[1]
        self.identity = content_identity("vectors", [repr(self.names).encode(), self.vectors.tobytes()])
        self._row_of = {name: row for row, name in enumerate(self.names)}

    @classmethod
    def restore(cls, content: bytes) -> Self:
        table = pq.ParquetFile(io.BytesIO(content)).read()
        values = table["vector"].combine_chunks().flatten().to_numpy()
        return cls(table["name"].to_pylist(), values.reshape(len(table), -1))

    def knows(self, name: str) -> bool:
        return name.strip() in self._row_of

    def _encode_chunk(self, names: list[str]) -> Vectors:
        for name in names:
            if not self.knows(name):
                raise LinkOrgsError(
                    f"the active model has no vector for {name!r}; add it to your file and run "
                    "`linkorgs train --encoder vectors` again"
                )
        return self.vectors[np.array([self._row_of[name.strip()] for name in names])]

    def settings(self) -> dict[str, Any]:
        return {"kind": "vectors"}

    def files(self) -> dict[str, bytes]:
        vectors = pa.FixedSizeListArray.from_arrays(self.vectors.ravel(), self.dimensions)
        buffer = io.BytesIO()
        pq.write_table(pa.table({"name": self.names, "vector": vectors}), buffer, compression="zstd")
        return {VECTORS_FILE: buffer.getvalue()}
