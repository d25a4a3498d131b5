"""Reads table names as users type them."""

import re
from dataclasses import dataclass

from linkorgs_db.errors import LinkOrgsError

_PART = r'"(?:[^"\0]|"")+"|[^".;\0]+'
_NAME = re.compile(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}")


@dataclass(frozen=True)
class NamePart:
    text: str
    quoted: bool


def split_name(name: str) -> list[NamePart]:
    """The parts of [database.][schema.]table. They are only ever looked up, never run."""
    if not _NAME.fullmatch(name):
        raise LinkOrgsError(f"{name!r} is not a table name; expected [database.][schema.]table")
    return [
        NamePart(part[1:-1].replace('""', '"'), True) if part[0] == '"' else NamePart(part.strip(), False)
        for part in re.findall(_PART, name)
    ]


def split_column(name: str) -> tuple[str, str]:
    """TABLE.COLUMN as the table, still as typed, and the column without its quotes."""
    parts = re.fullmatch(r'(.+)\.(?:"((?:[^"]|"")+)"|([^".]+))', name)
    if parts is None:
        raise LinkOrgsError(f"expected TABLE.COLUMN, such as vendors.name, not {name!r}")
    return parts[1], parts[3] or parts[2].replace('""', '"')
