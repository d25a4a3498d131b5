"""Reads a file of names and their vectors."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text, find_column, optional_column
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.reading import open_table
from linkorgs_db.limits import check_names
from linkorgs_db.model.encoders.base import Vectors
from linkorgs_db.model.encoders.given import GivenVectors

MAX_DIMENSIONS = 16000  # pgvector's limit


def read_vectors(path: Path | str, options: ReadOptions) -> GivenVectors:
    """A `name` column, and either a `vector` column of lists or one column for each dimension."""
    with open_table(path, options, expected=("name", "vector")) as file:
        table = file.read()
        name_column = find_column(table.column_names, "name", str(path))
        names = as_text(table[name_column])
        check_names(names, file.place)
        vectors: dict[str, Vectors] = {}
        for row, (name, cell) in enumerate(zip(names.to_pylist(), _cells(table, name_column), strict=True)):
            if name and name.strip():
                _add(vectors, name.strip(), cell, partial(file.place, row))
    if not vectors:
        raise LinkOrgsError(f"{path} holds no vectors")
    return GivenVectors(list(vectors), np.stack(list(vectors.values())))


def _cells(table: pa.Table, name_column: str) -> list[object]:
    column = optional_column(table.column_names, "vector", "embedding")
    if column:
        return list(table[column].to_numpy())
    dimensions = [values.to_numpy() for values in table.drop_columns(name_column).columns]
    return list(np.column_stack(dimensions)) if dimensions else [None] * len(table)


def _add(vectors: dict[str, Vectors], name: str, cell: object, place: Callable[[], str]) -> None:
    if isinstance(cell, str):
        cell = cell.strip("[]{}() ").replace(",", " ").split()
    try:
        with np.errstate(over="ignore"):
            vector = np.asarray(cell, np.float32)
    except (TypeError, ValueError):
        vector = np.empty(0, np.float32)
    if vector.ndim != 1 or not 2 <= len(vector) <= MAX_DIMENSIONS or not np.isfinite(vector).all():
        raise LinkOrgsError(
            f"{place()}: the vector of {name!r} is not a list of 2 to {MAX_DIMENSIONS} numbers"
        )
    if not vector.any():
        raise LinkOrgsError(f"{place()}: the vector of {name!r} is all zeros, so it has no direction")
    expected = len(next(iter(vectors.values()), vector))
    if len(vector) != expected:
        raise LinkOrgsError(f"{place()}: the vector of {name!r} has {len(vector)} numbers, not {expected}")
    if not np.allclose(vectors.setdefault(name, vector), vector, atol=1e-5):
        raise LinkOrgsError(f"{place()}: {name!r} already has a different vector")
