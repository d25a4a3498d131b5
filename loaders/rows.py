"""The three kinds of rows that a loader can yield. A table's columns tell which it holds."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

ROWS_PER_TABLE = 100_000

ALIASES = pa.schema(
    [
        ("alias", pa.string()),
        ("url", pa.string()),
        ("kind", pa.string()),
        ("website", pa.string()),
        ("count", pa.float64()),
    ]
)
SAME_AS = pa.schema([("url", pa.string()), ("same_as", pa.string())])


class Alias(NamedTuple):
    alias: str | None
    url: str
    kind: str
    website: str | None = None


class SameAs(NamedTuple):
    url: str
    same_as: str


def tables(records: Iterable[Alias | SameAs]) -> Iterator[pa.Table]:
    """Gather a register's records, which have no counts, into tables."""
    remaining = iter(records)
    while batch := list(islice(remaining, ROWS_PER_TABLE)):
        for kind, schema in ((Alias, ALIASES), (SameAs, SAME_AS)):
            yield pa.Table.from_pylist([row._asdict() for row in batch if isinstance(row, kind)], schema)


def wikidata_url(item: str) -> str:
    return f"https://www.wikidata.org/wiki/{item}"
