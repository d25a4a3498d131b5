"""Other spellings of the same name, as typists, ledgers and narrow columns produce them."""

import random
import re
from collections.abc import Callable

_LETTERS = "eeaaiioonnrrttssllcdumphgbfykvw"
_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "AE", "Ö": "OE", "Ü": "UE", "ø": "oe", "å": "aa"}
)

Words = list[str]


def _long_words(words: Words, letters: int, first: int = 0) -> list[int]:
    return [i for i, word in enumerate(words) if i >= first and len(word) >= letters and word.isalpha()]


def typo(words: Words, rng: random.Random) -> Words:
    """The first letter stays: people rarely get it wrong, and it often tells two firms apart."""
    for i in rng.sample(choices := _long_words(words, 6), min(1, len(choices))):
        word, at = words[i], rng.randrange(1, len(words[i]) - 1)
        slips = [
            word[:at] + word[at + 1 :],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + rng.choice(_LETTERS) + word[at + 1 :],
            word[:at] + rng.choice(_LETTERS + word[at] * 12) + word[at:],
        ]
        return [*words[:i], rng.choice(slips), *words[i + 1 :]]
    return words


def abbreviate(words: Words, rng: random.Random) -> Words:
    def shorten(word: str) -> str:
        return (
            word[: rng.randint(3, 5)] if rng.random() < 0.6 else word[0] + re.sub("(?i)[aeiou]", "", word[1:])
        )

    choices = _long_words(words, 6, first=1)
    chosen = rng.sample(choices, min(rng.randint(1, 2), len(choices)))
    return [shorten(word) if i in chosen else word for i, word in enumerate(words)]


def truncate(words: Words, rng: random.Random) -> Words:
    text = " ".join(words)
    cut = rng.randint(max(22, len(text) * 7 // 10), max(22, len(text)))
    return words if any(letter.isdigit() for letter in text[cut:]) else text[:cut].split()


def close_up(words: Words, rng: random.Random) -> Words:
    if len(words) < 2:
        return words
    i = rng.randrange(min(len(words) - 1, 2))
    return [*words[:i], words[i] + words[i + 1], *words[i + 2 :]]


def invert(words: Words, rng: random.Random) -> Words:
    """ "University of Tarnwick" as an index has it: "Tarnwick, University of"."""
    if not 2 <= len(words) <= 5:
        return words
    i = rng.randrange(1, len(words))
    return [*words[i:-1], words[-1] + rng.choice([",", ""]), *words[:i]]


def spell_out_umlauts(words: Words, rng: random.Random) -> Words:
    return [word.translate(_UMLAUTS) for word in words]


_RESPELLINGS: list[Callable[[Words, random.Random], Words]] = [
    typo,
    typo,
    abbreviate,
    abbreviate,
    truncate,
    close_up,
    invert,
]


def respell(name: str, rng: random.Random) -> str:
    """`name` with one or two changes that leave no doubt about who is meant."""
    words = spell_out_umlauts(name.split(), rng) if rng.random() < 0.5 else name.split()
    for change in rng.sample(_RESPELLINGS, 1 if rng.random() < 0.7 else 2):
        words = change(words, rng)
    return " ".join(words)


def shorten_or_extend(name: str, extras: list[str], rng: random.Random) -> str:
    """`name` without its last words, or with one of `extras` after it: usually, not always, the same body."""
    words = name.split()
    if len(words) > 2 and rng.random() < 0.6:
        return " ".join(words[: rng.randint((len(words) + 1) // 2, len(words) - 1)])
    return f"{name} {rng.choice(extras)}"


def reword(name: str, words: Words, places: Words, rng: random.Random) -> str:
    """A long name as a reorganisation leaves it: a word gone, added or changed, perhaps its place named."""
    kept = name.split()
    at = rng.randrange(1, len(kept))
    kept[at : at + 1] = rng.choice(
        [[], [kept[at], "and", rng.choice(words)], [rng.choice(words), kept[at]], [rng.choice(words)]]
    )
    return " ".join(kept) + (f" ({rng.choice(places)})" if rng.random() < 0.15 else "")


def in_address_line(name: str, words: Words, places: Words, rng: random.Random) -> str:
    """`name` between one of its units and its place, as authors give an affiliation."""
    kind = rng.choice(["Department", "School", "Division", "Laboratory", "Center"])
    unit = f"{kind} of {' '.join(rng.sample(words, rng.randint(1, 3)))}"
    parts = [unit] * (rng.random() < 0.7) + [name] + rng.sample(places, rng.randint(0, 2))
    return rng.choice([", ", ", ", " "]).join(parts)
