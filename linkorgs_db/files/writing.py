"""Writes a table to standard output or, all or nothing, to a file whose name gives the format."""

import gzip
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text
from linkorgs_db.files.csv_output import csv_chunks
from linkorgs_db.files.source import STANDARD_STREAM
from linkorgs_db.interrupts import scratch_folder

Writer = Callable[[pa.RecordBatchReader, Path], None]

_DELIMITERS = {".csv": ",", ".txt": ",", "": ",", ".tsv": "\t"}


def check_output(path: str | Path | None, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse, before any long work, a table that could not be written or that would replace an input."""
    if path is not None and str(path) != STANDARD_STREAM:
        check_destination(path, inputs)
        _writer(Path(path))


def check_destination(path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """`check_output` for a file of any kind."""
    target = Path(path)
    with _write_errors(path):
        if target.is_dir():
            raise LinkOrgsError(f"cannot write {path}: it is a folder")
        if not target.resolve().parent.is_dir():
            raise LinkOrgsError(f"cannot write {path}: its folder does not exist")
        if target.is_file() and any(_is_read_from(target, other) for other in inputs if other is not None):
            raise LinkOrgsError(f"{path} is also an input; choose another name for the output")


def _is_read_from(target: Path, other: str | Path) -> bool:
    try:
        piped = str(other) == STANDARD_STREAM
        if not piped and Path(other).is_dir():
            return target.suffix == ".parquet" and target.resolve().is_relative_to(Path(other).resolve())
        return os.path.samestat(target.stat(), os.fstat(sys.stdin.fileno()) if piped else Path(other).stat())
    except OSError:
        return False


def write_table(rows: pa.Table | pa.RecordBatchReader, path: str | Path | None = None) -> None:
    reader = rows.to_reader() if isinstance(rows, pa.Table) else rows
    if path is None or str(path) == STANDARD_STREAM:
        with _write_errors("standard output"):
            sys.stdout.flush()
            sys.stdout.buffer.writelines(csv_chunks(reader, ","))
            sys.stdout.buffer.flush()
        return
    writer = _writer(Path(path))
    with atomic_output(path) as draft:
        writer(reader, draft)


@contextmanager
def atomic_output(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to, whose content replaces `path` only if the block succeeds."""
    with _write_errors(path):
        if Path(path).exists() and not Path(path).is_file():
            # A device or a named pipe must be written to, not replaced.
            yield Path(path)
            return
        target = Path(path).resolve()
        with scratch_folder(target.parent) as folder:
            draft = folder / Path(path).name
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


@contextmanager
def _write_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise LinkOrgsError(f"cannot write {path}: {cause}") from error


def _writer(path: Path) -> Writer:
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix in _DELIMITERS:
        return lambda rows, draft: _write_delimited(rows, draft, _DELIMITERS[suffix], name.endswith(".gz"))
    if name.endswith(".parquet"):
        return _write_parquet
    if name.endswith(".xlsx"):
        from linkorgs_db.files.excel_output import write_excel

        return write_excel
    raise LinkOrgsError(f"cannot write {path}: end its name in .csv, .tsv, .csv.gz, .parquet or .xlsx")


def _write_delimited(rows: pa.RecordBatchReader, path: Path, delimiter: str, gzipped: bool) -> None:
    with gzip.GzipFile(path, "wb", compresslevel=3, mtime=0) if gzipped else path.open("wb") as file:
        file.writelines(csv_chunks(rows, delimiter))


def _write_parquet(rows: pa.RecordBatchReader, path: Path) -> None:
    import pyarrow.parquet

    def storable(kind: pa.DataType) -> bool:
        return not (pa.types.is_interval(kind) or pa.types.is_union(kind))

    schema = pa.schema(
        field if storable(field.type) else field.with_type(pa.string()) for field in rows.schema
    )
    with pyarrow.parquet.ParquetWriter(path, schema) as file:
        for batch in rows:
            columns = [column if storable(column.type) else as_text(column) for column in batch.columns]
            file.write_batch(pa.record_batch(columns, schema=schema))
