"""Counts and yes-or-no labels, read rightly or refused by line."""

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.files.columns import Column, as_text
from linkorgs_db.limits import Place, refuse_first

_GROUP_MARK = r"[, '’]"
_GROUPED = rf"^[1-9]\d{{0,2}}(({_GROUP_MARK}\d{{3}})+(\.\d+)?|(\.\d{{3}}){{2,}})$|^[1-9]\d?(,\d\d)+,\d{{3}}$"
_PLAIN = r"^\+?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_THOUSANDS_OR_DECIMAL = r"^[1-9]\d{0,2}\.\d{3}$"

_YES = ("1", "true", "t", "yes", "y", "match", "same", "accept", "accepted")
_NO = ("0", "false", "f", "no", "n", "no match", "different", "reject", "rejected")


def parse_counts(column: Column, place: Place, first_row: int = 0) -> pa.Array:
    """Numbers from 0 up, as floats, and NULL for a blank. "1,234" and "1 234" are thousands."""
    text = _trimmed(column)
    if pc.all(pc.ascii_is_decimal(text)).as_py() is False:
        text = _plain_numbers(text, place, first_row, typed=pa.types.is_floating(column.type))
    counts = text.cast(pa.float64())
    refuse_first(pc.is_inf(counts), text, place, first_row, "is too large for a count")
    return counts


def _plain_numbers(text: pa.Array, place: Place, first_row: int, typed: bool) -> pa.Array:
    text = pc.utf8_normalize(text, "NFKC")
    if not typed:
        doubtful = pc.match_substring_regex(text, _THOUSANDS_OR_DECIMAL)
        refuse_first(
            doubtful, text, place, first_row, "may be thousands or a fraction; write it without the point"
        )
    ungrouped = pc.if_else(
        pc.match_substring_regex(text, r"\..*\."),
        pc.replace_substring(text, ".", ""),
        pc.replace_substring_regex(text, _GROUP_MARK, ""),
    )
    plain = pc.if_else(pc.match_substring_regex(text, _GROUPED), ungrouped, text)
    wrong = pc.invert(pc.match_substring_regex(plain, _PLAIN))
    refuse_first(wrong, text, place, first_row, "is not a count; write a number from 0 up, such as 1234")
    return plain


def parse_labels(column: Column, place: Place, first_row: int = 0) -> pa.Array:
    """True for 1, yes, true, match or accept; false for their opposites; NULL for a blank."""
    text = _trimmed(column)
    words = pc.utf8_lower(pc.utf8_normalize(text, "NFKC"))
    words = pc.replace_substring_regex(words, r"^([01])([.,]0+)?(e[+-]?0+)?$", r"\1")
    yes = pc.is_in(words, pa.array(_YES))
    unknown = pc.and_not(pc.is_valid(words), pc.or_(yes, pc.is_in(words, pa.array(_NO))))
    refuse_first(unknown, text, place, first_row, "is not a label; write 1 or 0, yes or no, accept or reject")
    return pc.if_else(pc.is_valid(words), yes, None)


def _trimmed(column: Column) -> pa.Array:
    text = pc.utf8_trim_whitespace(as_text(column))
    return pc.if_else(pc.equal(text, ""), None, text)
