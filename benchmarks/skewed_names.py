"""Tables on which a plain index of words would compare everything with everything."""

import random
from collections.abc import Callable
from typing import NamedTuple

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_COMMON_WORDS = (
    "american bank capital development energy financial first fund general global insurance international "
    "investment management national new partners services systems technology trust united"
)


class Tables(NamedTuple):
    left: list[str]
    right: list[str]


def invented_words(count: int, seed: int = 0) -> list[str]:
    return _distinct(count, lambda draw: "".join(draw.choices(_SYLLABLES, k=4)).title(), seed)


def one_suffix(rows: int) -> Tables:
    return _half_shared([f"{word} Holdings LLC" for word in invented_words(rows * 3 // 2)], rows)


def placeholders(rows: int) -> Tables:
    names = [f"{word} Mining Ltd" for word in invented_words(100)] + ["N/A"] * rows
    return Tables(names, names[::-1])


def few_names(rows: int) -> Tables:
    names = [f"{word} Foods Inc" for word in invented_words(100)]
    return Tables(*(random.Random(seed).choices(names, k=rows) for seed in (1, 2)))


def common_words(rows: int) -> Tables:
    words = _COMMON_WORDS.title().split()
    names = _distinct(rows * 3 // 2, lambda draw: " ".join(draw.sample(words, draw.randint(2, 5))))
    return _half_shared(names, rows)


def twins(tables: Tables) -> set[str]:
    """The names that both sides spell alike, each of which must be linked to itself."""
    return set(tables.left).intersection(tables.right) - {"N/A"}


def _half_shared(names: list[str], rows: int) -> Tables:
    return Tables(names[:rows], names[-rows:])


def _distinct(count: int, make: Callable[[random.Random], str], seed: int = 0) -> list[str]:
    draw, made = random.Random(seed), dict[str, None]()
    while len(made) < count:
        made[make(draw)] = None
    return list(made)
