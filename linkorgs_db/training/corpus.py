"""Read a corpus folder: alias files in bundle/ and training/, and gleif_names.parquet."""

import random
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from linkorgs_db.errors import LinkOrgsError

# Tickers, acronyms and former names say nothing about spelling, so they would only blur the encoder.
_UNSPELLED_KINDS = {"ticker", "acronym", "former"}
_HELD_OUT_PERCENT = 8


@dataclass(frozen=True)
class Corpus:
    """Organizations as lists of their names. The encoder never sees `held_out`, so the mix may learn from it."""

    groups: list[list[str]]
    held_out: list[list[str]]
    legal_names: list[str]

    @staticmethod
    def read(folder: Path) -> "Corpus":
        files = sorted([*folder.glob("bundle/*.parquet"), *folder.glob("training/*.parquet")])
        if not files or not (folder / "gleif_names.parquet").is_file():
            raise LinkOrgsError(
                f"{folder} is not a corpus: it needs bundle/, training/ and gleif_names.parquet"
            )
        aliases = pa.concat_tables(pq.read_table(file, columns=["alias", "url", "kind"]) for file in files)
        by_url = names_by_url(aliases)
        is_held_out = {url: zlib.crc32(url.encode()) % 100 < _HELD_OUT_PERCENT for url in by_url}
        legal_names = sorted(pq.read_table(folder / "gleif_names.parquet")["name"].to_pylist())
        random.Random(0).shuffle(legal_names)
        return Corpus(
            groups=[names for url, names in by_url.items() if not is_held_out[url]],
            held_out=[names for url, names in by_url.items() if is_held_out[url]],
            legal_names=legal_names,
        )


def names_by_url(aliases: pa.Table) -> dict[str, list[str]]:
    """The spelled-out names of each URL in `aliases` (alias, url, kind), in a fixed order."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for alias, url, kind in zip(
        *(aliases[column].to_pylist() for column in ("alias", "url", "kind")), strict=True
    ):
        if kind not in _UNSPELLED_KINDS:
            found[url].add(alias)
    return {url: sorted(found[url]) for url in sorted(found)}


def alias_pairs(
    groups: list[list[str]], rng: random.Random, most_per_group: int = 6
) -> list[tuple[str, str]]:
    """Pairs of names of one organization; a chain with hundreds of aliases counts little more than a firm with four."""
    pairs = []
    for group in groups:
        names = list({name.casefold(): name for name in group}.values())
        rng.shuffle(names)
        ring = list(zip(names, names[1:] + names[:1], strict=True))
        pairs += ring[: min(len(names) if len(names) > 2 else len(names) - 1, most_per_group)]
    return pairs
