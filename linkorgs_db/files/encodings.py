"""Asks chardet for a text file's encoding, and stops where its answer is not to be trusted."""

import re

import chardet

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.kinds import HEAD_BYTES, wrong_kind
from linkorgs_db.files.source import Source
from linkorgs_db.progress import report

_SAMPLE_BYTES = 8 << 20
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN, _TURKISH = "cp1252", "cp1254"
# An encoding that is left out is taken for one that is listed, so the rare ones are here too.
_LEGACY = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "gb18030", "cp949", "big5", "euc-jp", "cp850", "cp866", "mac-roman"),
)
# These bytes are part of no character in any of those encodings.
_BETWEEN_CELLS = re.compile(rb'[\r\n\t,;"]+')
_LEAST_CONFIDENCE = 0.1
_LEAD_OVER_WESTERN = 2
# A reading with this share of the best score is a rival to it.
_CLOSE = 0.8
_TIED = 0.95
_LEAST_NOT_UTF_8 = 0.9


def detect_encoding(source: Source) -> str:
    sample = source.head(_SAMPLE_BYTES)
    found = chardet.detect(sample, include_encodings=(*_UNICODE, _WESTERN), max_bytes=_SAMPLE_BYTES)
    if found["encoding"] is None and b"\0" in sample[:HEAD_BYTES].partition(b"\n")[0]:
        raise wrong_kind(source.label, "not text, or needs --encoding")
    encoding = (found["encoding"] or "ascii").lower().replace("ascii", "utf-8")
    if encoding.startswith("utf") or sample.isascii():
        return encoding
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rpartition(b"\n")[0] or sample  # The cut may have split a character.
    # chardet scores only its first 16 kB, and plain cells would drown the few that say anything.
    cells = list(dict.fromkeys(cell for cell in _BETWEEN_CELLS.split(sample) if not cell.isascii()))
    stray = [cell for cell in cells if cell != cell.decode(errors="ignore").encode()]
    if not stray:
        return "utf-8"
    evidence = b"\n".join([b"", *stray, b""])
    ranking = chardet.detect_all(
        evidence, ignore_threshold=True, include_encodings=_LEGACY, compat_names=False
    )
    scores = {guess["encoding"] or _WESTERN: guess["confidence"] for guess in ranking}
    # A code page would garble the cells that are UTF-8. A few are so by chance.
    if len(stray) < _LEAST_NOT_UTF_8 * len(cells):
        raise _unsure(f"{source.label} is only partly UTF-8. Save it as UTF-8, or pass", evidence, scores)
    if not (clear := _clear_winner(evidence, scores)):
        raise _unsure(f"{source.label} is not UTF-8, and its encoding is unclear. Pass", evidence, scores)
    report(f"{source.label} is not UTF-8: reading it as {clear}. If names look wrong, pass --encoding.")
    return clear


def _clear_winner(evidence: bytes, scores: dict[str, float]) -> str | None:
    best = max(scores.values())
    close = {evidence.decode(name, "replace") for name, score in scores.items() if score >= _CLOSE * best}
    western = evidence.decode(_WESTERN, "replace")
    # By far the commonest, so it wins a close call. But chardet hardly tells its ð from Turkish ğ.
    if western in close and "\ufffd" not in western:
        tied = scores.get(_TURKISH, 0) >= _TIED * scores.get(_WESTERN, 0)
        return None if tied and evidence.decode(_TURKISH, "replace") != western else _WESTERN
    needed = max(_LEAST_CONFIDENCE, _LEAD_OVER_WESTERN * scores.get(_WESTERN, 0))
    return next(iter(scores)) if best >= needed and len(close) == 1 else None


def _unsure(problem: str, evidence: bytes, scores: dict[str, float]) -> LinkOrgsError:
    """Shows a word in the likeliest encodings, since a person sees at once which is right."""
    likeliest = dict.fromkeys([*list(scores)[:2], _WESTERN])

    def readings(word: bytes) -> dict[str, str]:
        return {word.decode(name, "replace")[:40]: name for name in reversed(likeliest)}

    words = (word for word in evidence[:10_000].split() if not word.isascii())
    shown = max(map(readings, words), key=len, default={"": _WESTERN})
    choices = ", or ".join(f"--encoding {name} if it says {text!r}" for text, name in reversed(shown.items()))
    return LinkOrgsError(f"{problem} {choices}")
