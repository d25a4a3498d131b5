"""JSON Lines, or one JSON array of objects. Arrow's own reader would turn some text into timestamps."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import column_of
from linkorgs_db.files.headers import Row, is_familiar, unique_headers
from linkorgs_db.files.kinds import wrong_kind
from linkorgs_db.files.source import Source
from linkorgs_db.files.table_file import LoadedTable
from linkorgs_db.limits import MAX_ROW_LENGTH, check_width, long_row_error

SUFFIXES = (".json", ".jsonl", ".ndjson")
# An array, or an object that is spread over lines, is parsed whole.
OPENING = re.compile(r'\ufeff?\s*(?:(?P<whole>\[\s*(?:\{\s*["}]|"|\[\s*["\d])|\{\s*\n\s*")|\{\s*["}])')

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(source: Source, encoding: str, expected: Collection[str], whole: bool) -> LoadedTable:
    unit = "object" if whole else "line"
    records, lines = [], []
    keys: dict[str, None] = {}
    for line, record in _whole_items(source, encoding, expected) if whole else _line_items(source, encoding):
        if not isinstance(record, dict):
            raise wrong_kind(f"{source.label}, {unit} {line}", "JSON, but not an object")
        keys.update(dict.fromkeys(record))
        check_width(len(keys), source.label)
        records.append(record)
        lines.append(line)
    if not keys:
        raise LinkOrgsError(f"{source.label} is empty")
    if not whole and len(records) == 1:
        _refuse_wrapper(source.label, records[0], expected)
    if all(isinstance(value, list | dict) for record in records for value in record.values()):
        raise _nested_rows(source.label, next(iter(keys)))
    columns = [column_of([record.get(key) for record in records]) for key in keys]
    table = pa.table(columns, names=unique_headers(key.strip() for key in keys))
    return LoadedTable(source.label, table, lines, unit)


def _refuse_wrapper(label: str, lone: dict[str, Any], expected: Collection[str]) -> None:
    """A lone object is a row if it has a name of its own, and no list of things that have theirs."""

    def has_name(item: Any) -> bool:
        keys = [key for key in item if isinstance(item[key], str)] if isinstance(item, dict) else []
        return is_familiar(Row(1, keys), expected)

    nested = [key for key, value in lone.items() if isinstance(value, list | dict)]
    tables = [key for key in nested if any(map(has_name, lone[key]))]
    if tables or (nested and not has_name(lone)):
        raise _nested_rows(label, (tables or nested)[0])


def _nested_rows(label: str, key: str) -> LinkOrgsError:
    return LinkOrgsError(
        f"{label} is JSON with its data nested under keys such as {key[:60]!r}. Give JSON Lines or "
        "an array with one object a row, as pandas writes with to_json(orient='records')"
    )


def _whole_items(source: Source, encoding: str, expected: Collection[str]) -> Iterator[tuple[int, Any]]:
    with source.open_text(encoding) as text:
        value = _parse(text.read(), source.label)
    if isinstance(value, dict):
        _refuse_wrapper(source.label, value, expected)
    return enumerate([value] if isinstance(value, dict) else value, 1)


def _line_items(source: Source, encoding: str) -> Iterator[tuple[int, Any]]:
    with source.open_text(encoding) as text:
        for line, content in enumerate(iter(lambda: text.readline(MAX_ROW_LENGTH + 1), ""), 1):
            place = f"{source.label}, line {line}"
            if len(content) > MAX_ROW_LENGTH:
                raise long_row_error(place)
            if content.strip():
                yield line, _parse(content, place)


def _parse(content: str, place: str) -> Any:
    try:
        value = json.loads(content.removeprefix("\ufeff"))
        if _ESCAPED_SURROGATE.search(content):
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise LinkOrgsError(f"{place}: holds half of a surrogate pair, which is not text") from error
    except (ValueError, RecursionError) as error:
        raise LinkOrgsError(f"{place}: not valid JSON ({getattr(error, 'msg', error)})") from error
    return value
