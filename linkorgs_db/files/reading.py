"""Opens any supported file as a table. Its kind is told from its content, since a pipe has no name."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files import json_lines, kinds
from linkorgs_db.files.delimited import DelimitedFile
from linkorgs_db.files.encodings import detect_encoding
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.source import STANDARD_STREAM, Source, open_source, read_errors
from linkorgs_db.files.table_file import TableFile
from linkorgs_db.files.zipped import unzipped

_DEFAULTS = ReadOptions()


@contextmanager
def open_table(
    path: str | Path, options: ReadOptions = _DEFAULTS, expected: Collection[str] = ()
) -> Iterator[TableFile]:
    """Open a file, a folder, or standard input for "-". `expected` column names help to find the header."""
    if str(path) not in (STANDARD_STREAM, "") and Path(path).is_dir():
        from linkorgs_db.files.parquet_folder import ParquetFolder

        yield ParquetFolder(Path(path))
        return
    with open_source(path) as packed, unzipped(packed) as source:
        with read_errors(source.label):
            file = _open(source, options, expected)
        yield file


def read_table(
    path: str | Path, options: ReadOptions = _DEFAULTS, expected: Collection[str] = ()
) -> pa.Table:
    with open_table(path, options, expected) as file:
        return file.read()


def _open(source: Source, options: ReadOptions, expected: Collection[str]) -> TableFile:
    head = source.head(kinds.HEAD_BYTES)
    if head.startswith(kinds.PARQUET_SIGNATURE):
        from linkorgs_db.files.parquet import ParquetFile

        return ParquetFile(source)
    if head.startswith((*kinds.ZIP_SIGNATURES, kinds.OLD_EXCEL_SIGNATURE)):
        from linkorgs_db.files.workbook import read_workbook

        return read_workbook(source, options, expected)
    kinds.refuse_unreadable(source.label, head)
    encoding = options.encoding or detect_encoding(source)
    try:
        text = source.open_text(encoding)
    except LookupError as error:
        raise LinkOrgsError(f"--encoding: unknown encoding {encoding!r}") from error
    with text:
        opening = json_lines.OPENING.match(text.read(1000))
    if opening or Path(source.label.lower().removesuffix(".gz")).suffix in json_lines.SUFFIXES:
        return json_lines.read_json(source, encoding, expected, whole=bool(opening and opening["whole"]))
    return DelimitedFile(source, encoding, options, expected)
