"""Reads models of format 1, whose lexicon gave a word's kind by a mark in front of it."""

from typing import Any

import pyarrow as pa

_KINDS = {"_": "stop", "~": "anywhere", "%": "edge", "^": "end", "|": "separator", "=": "separator"}


def settings(stored: dict[str, Any]) -> dict[str, Any]:
    rules = stored["rules"]
    placeholders = [" ".join(text.split()) for text in rules["placeholders"]]
    terms = [term for term, _ in rules["unspaced"]]
    return stored | {"rules": rules | {"placeholders": placeholders, "unspaced_terms": terms}}


def lexicon(stored: pa.Table, unspaced: list[list[str]]) -> list[dict[str, Any]]:
    entries = [*zip(*stored.to_pydict().values(), strict=True), *unspaced, ("|", "|"), ("=", "| =")]
    return [
        {
            "word": word,
            "position": position,
            "replacement": text.lstrip("_~%^"),
            "kind": _KINDS.get(text[0], "word"),
        }
        for word, replacement in entries
        for position, text in enumerate(replacement.split(), 1)
    ]
