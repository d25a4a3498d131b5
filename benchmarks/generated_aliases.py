"""Write a Parquet file of generated (alias, url, count) rows with heavy tails, for `linkorgs load aliases`.

    python benchmarks/generated_aliases.py 1000000 aliases.parquet

Organizations' sizes and the counts follow power laws, the largest URL has about 50,000 aliases, and a
fifth of the rows link an alias to a second URL: its organization's other page, or a stranger's.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

SYLLABLES = [
    onset + vowel for onset in "bcdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "ar", "en", "ol")
]
TRADES = ["Bank", "Foods", "Marine", "Energy", "Labs", "Motors", "Health", "Media", "Steel", "Logistics"]
FORMS = ["", "", "", " Inc", " Ltd", " LLC", " GmbH", " Group"]
LARGEST = 50_000


def links(rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each row's alias number, URL number and count, and each alias's organization."""
    random = np.random.default_rng(seed)
    aliases = rows * 4 // 5
    sizes = np.minimum(random.zipf(2.2, aliases), LARGEST)
    sizes[0] = min(LARGEST, aliases // 10)
    sizes = sizes[: np.searchsorted(np.cumsum(sizes), aliases) + 1]
    owner = np.repeat(np.arange(len(sizes)), sizes)[:aliases]
    counts = np.minimum(random.zipf(1.7, rows), 1_000_000).astype(float)

    reused = random.choice(
        aliases, rows - aliases, p=np.sqrt(counts[:aliases]) / np.sqrt(counts[:aliases]).sum()
    )
    stranger = 2 * owner[random.integers(aliases, size=len(reused))]
    second_url = np.where(random.random(len(reused)) < 0.5, 2 * owner[reused] + 1, stranger)
    return (
        np.concatenate([np.arange(aliases), reused]),
        np.concatenate([2 * owner, second_url]),
        counts,
        owner,
    )


def _pick(options: list[str], numbers: np.ndarray) -> pa.Array:
    return pa.array(options).take(numbers % len(options))


def _word(numbers: np.ndarray) -> pa.Array:
    scrambled = numbers * 2_654_435_761 % len(SYLLABLES) ** 4
    syllables = [_pick(SYLLABLES, scrambled // len(SYLLABLES) ** place) for place in range(4)]
    return pc.binary_join_element_wise(*syllables, "")


def alias_rows(rows: int) -> pa.Table:
    alias, url, counts, owner = links(rows)
    variant = alias - np.searchsorted(owner, owner[alias])
    trade = pc.if_else(variant < len(TRADES), _pick(TRADES, variant + owner[alias]), _word(variant))
    name = pc.utf8_title(pc.binary_join_element_wise(_word(owner[alias] + LARGEST), trade, " "))
    return pa.table(
        {
            "alias": pc.binary_join_element_wise(name, _pick(FORMS, alias), ""),
            "url": pc.binary_join_element_wise("https://www.linkedin.com/company/", _word(url), ""),
            "count": counts,
        }
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", type=int)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    pq.write_table(alias_rows(arguments.rows), arguments.output)
