"""The table that folds characters, so that both engines agree whatever their locale or Unicode version."""

import re
import unicodedata

import pyarrow as pa
from anyascii import anyascii

_UNSPACED = re.compile("[々㐀-鿿𠀀-𪛟ぁ-ゖァ-ヺー]")
_APOSTROPHES = "ʼʻʹ´′"


def fold_table() -> pa.Table:
    """`folded` replaces a character when a name is normalised; `latin` transliterates those that survive."""
    rows = []
    for code_point in [*range(0x80, 0x1FC00), *range(0x2F800, 0x2FA1E), *range(0xE0000, 0xE01F0)]:
        character = chr(code_point)
        if _UNSPACED.match(character):
            latin = re.sub("[^a-z0-9]", "", anyascii(character).lower())
            rows.append({"character": character, "folded": None, "latin": latin})
        elif (folded := _fold(character)) is not None:
            rows.append({"character": character, "folded": folded, "latin": None})
    return pa.Table.from_pylist(rows)


def _fold(character: str) -> str | None:
    category = unicodedata.category(character)
    if category in ("Cn", "Co", "Cs"):
        return None
    if category == "Cf" or character in _APOSTROPHES:
        return ""
    compatible = unicodedata.normalize("NFKC", character)
    if _UNSPACED.search(compatible):
        return compatible
    if category[0] in "LMN":
        latin = re.sub("[^a-z0-9]", "", anyascii(character.lower()).lower())
        # A letter with no transliteration stays, so that names in its script still differ.
        return latin if latin or category != "Lo" or character in "اאעءع" else None
    if category[0] == "P" or (compatible.isascii() and len(compatible) == 1):
        return re.sub("[A-Za-z0-9]", " ", anyascii(character)) or " "
    return " "
