"""What sql/postgres/45_papers.sql takes from Python, so that both engines have one source for it."""

import json
import unicodedata
from functools import cache

from linkorgs_db import options
from linkorgs_db.embedded.radius import MAX_PAIRS, TOO_MANY_PAIRS

__all__ = ["limits", "options", "plain_characters"]

limits = {"pairs": MAX_PAIRS, "too_many_pairs": TOO_MANY_PAIRS}

# No later character has a letter case, or is punctuation or a space.
_LAST = 0x1FFFF


@cache
def plain_characters() -> str:
    """JSON: what the papers' preprocessing makes of each character that it changes."""
    replacements = {}
    for character in map(chr, range(_LAST)):
        replacement = {"P": "", "Z": " "}.get(unicodedata.category(character)[0], character.lower()[0])
        if replacement != character:
            replacements[character] = replacement
    return json.dumps(replacements)
