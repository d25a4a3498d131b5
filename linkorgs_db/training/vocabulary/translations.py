"""Word translations, and names rebuilt from them, which teach the encoder to cross languages."""

import random
from collections import defaultdict
from collections.abc import Callable

import pyarrow as pa

from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.training.vocabulary.rules import vocabulary

Cores = Callable[[list[str]], dict[str, str]]


def cores_of(matcher: Matcher, names: list[str]) -> dict[str, str]:
    return dict(zip(names, matcher.normalize(pa.array(names, pa.string())).to_pylist(), strict=True))


def word_translations(matcher: Matcher, distilled: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Normalised (foreign, English) pairs: the glossary's, then `distilled` ones for other words."""
    glossary = [(row["word"], row["english"]) for row in vocabulary("glossary")]
    known = {word for word, _ in glossary}
    pairs = glossary + [pair for pair in distilled if pair[0] not in known]
    cores = cores_of(matcher, [text for pair in pairs for text in pair])
    normalised = dict.fromkeys((cores[word], cores[english]) for word, english in pairs)
    return [(word, english) for word, english in normalised if word and english and word != english]


def translated_names(
    cores: list[str], translations: list[tuple[str, str]], count: int, rng: random.Random
) -> list[tuple[str, str]]:
    """English names beside word-for-word translations. A word alone fixes a direction, but no weight."""
    foreign: dict[bool, defaultdict[str, list[str]]] = {True: defaultdict(list), False: defaultdict(list)}
    for word, english in translations:
        # Earlier translations are the more trusted, so a common word is not drowned by near synonyms.
        if len(foreign[word.isascii()][english]) < (12 if word.isascii() else 4):
            foreign[word.isascii()][english].append(word)
    pairs: list[tuple[str, str]] = []
    for core in rng.sample(cores, len(cores)):
        table, words = foreign[rng.random() < 0.3], core.split()
        if 2 <= len(words) <= 6 and sum(word not in table for word in words) <= (len(words) > 2):
            pairs.append(
                (" ".join(rng.choice(table[word]) if word in table else word for word in words), core)
            )
        if len(pairs) == count:
            break
    # Rare words, most of them proper names, stand before a common one, as they would in a firm's name.
    common = [pair for pair in translations[:1500] if not pair[0].isascii()]
    for word, english in translations * 3:
        other, other_english = rng.choice(common) if not word.isascii() and rng.random() < 0.6 else ("", "")
        pairs.append((f"{word} {other}", f"{english} {other_english if rng.random() < 0.8 else ''}"))
    return pairs
