"""Opens any supported file as a table. Its kind is told from its content, since a pipe has no name."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files import json_lines
from linkorgs_db.files.delimited import DelimitedFile
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.source import Source, open_source, read_errors
from linkorgs_db.files.table_file import TableFile

_PARQUET_SIGNATURE = b"PAR1\x15"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DEFAULTS = ReadOptions()


@contextmanager
def open_table(
    path: str | Path, options: ReadOptions = _DEFAULTS, expected: Collection[str] = ()
) -> Iterator[TableFile]:
    """Open a file, or standard input for "-". `expected` column names help to find the header."""
    with open_source(path) as source:
        with read_errors(source.label):
            file = _open(source, options, expected)
        yield file


def read_table(
    path: str | Path, options: ReadOptions = _DEFAULTS, expected: Collection[str] = ()
) -> pa.Table:
    with open_table(path, options, expected) as file:
        return file.read()


def _open(source: Source, options: ReadOptions, expected: Collection[str]) -> TableFile:
    signature = source.head(len(_PARQUET_SIGNATURE))
    if signature == _PARQUET_SIGNATURE:
        from linkorgs_db.files.parquet import ParquetFile

        return ParquetFile(source)
    if signature.startswith(_WORKBOOK_SIGNATURES):
        from linkorgs_db.files.workbook import read_workbook

        return read_workbook(source, options, expected)
    encoding = options.encoding or source.detect_encoding()
    try:
        text = source.open_text(encoding)
    except LookupError as error:
        raise LinkOrgsError(f"--encoding: unknown encoding {encoding!r}") from error
    with text:
        opening = json_lines.OPENING.match(text.read(1000))
    if opening or Path(source.label.lower().removesuffix(".gz")).suffix in json_lines.SUFFIXES:
        return json_lines.read_json(source, encoding, is_array=bool(opening and opening["array"]))
    return DelimitedFile(source, encoding, options, expected)
