"""JSON Lines, or one JSON array of objects. Arrow's own reader would turn some text into timestamps."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import column_of
from linkorgs_db.files.headers import unique_headers
from linkorgs_db.files.source import Source
from linkorgs_db.files.table_file import LoadedTable
from linkorgs_db.limits import MAX_ROW_LENGTH, check_width, long_row_error

SUFFIXES = (".json", ".jsonl", ".ndjson")
OPENING = re.compile(r'\ufeff?\s*(?P<array>\[\s*)?\{\s*["}]')

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(source: Source, encoding: str, is_array: bool) -> LoadedTable:
    unit = "object" if is_array else "line"
    records, lines = [], []
    keys: dict[str, None] = {}
    for line, record in _array_items(source, encoding) if is_array else _line_items(source, encoding):
        if not isinstance(record, dict):
            raise LinkOrgsError(f"{source.label}, {unit} {line}: expected a JSON object")
        keys.update(dict.fromkeys(record))
        check_width(len(keys), source.label)
        records.append(record)
        lines.append(line)
    if not keys:
        raise LinkOrgsError(f"{source.label} is empty")
    columns = [column_of([record.get(key) for record in records]) for key in keys]
    table = pa.table(columns, names=unique_headers(key.strip() for key in keys))
    return LoadedTable(source.label, table, lines, unit)


def _array_items(source: Source, encoding: str) -> Iterator[tuple[int, Any]]:
    with source.open_text(encoding) as text:
        return enumerate(_parse(text.read(), source.label), 1)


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
