"""Splits a name into the words and characters that the transformer reads."""

import unicodedata
from functools import lru_cache

MAX_WORD_LENGTH = 16
MAX_WORDS = 32


@lru_cache(maxsize=1 << 16)
def _kept(character: str) -> str:
    if "\u0300" <= character <= "\u036f" or character in ".'’":
        return ""
    # Other marks stay: they are vowels in Indic scripts, and voicing in kana.
    return character if unicodedata.category(character)[0] in "LMN" else " "


def plain_text(name: str) -> str:
    """Lower case, without accents or punctuation."""
    folded = "".join(map(_kept, unicodedata.normalize("NFKD", name).casefold()))
    return " ".join(unicodedata.normalize("NFC", folded).split())


def words_of(name: str) -> list[str]:
    """Long words go in pieces, since Chinese and Thai names have no spaces."""
    pieces = [
        word[start : start + MAX_WORD_LENGTH]
        for word in plain_text(name).split()
        for start in range(0, len(word), MAX_WORD_LENGTH)
    ]
    return pieces[:MAX_WORDS]
