"""A file's bytes and text, whether it is plain, gzipped or piped."""

import gzip
import io
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.interrupts import scratch_folder

STANDARD_STREAM = "-"

_GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    """Bytes that can be read more than once. `label` names them in messages."""

    label: str
    path: Path
    gzipped: bool

    def open(self) -> BinaryIO:
        return cast(BinaryIO, gzip.open(self.path)) if self.gzipped else self.path.open("rb")

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def open_seekable(self) -> BinaryIO:
        return io.BytesIO(self.head(-1)) if self.gzipped else self.open()

    def open_text(self, encoding: str) -> TextIO:
        return io.TextIOWrapper(self.open(), encoding=encoding, newline="")


@contextmanager
def read_errors(label: str) -> Iterator[None]:
    """Turn whatever a damaged or unreadable file raises into one line."""
    try:
        yield
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 10]
        raise LinkOrgsError(
            f"{label} is not {error.encoding} text near {repr(near)[1:]}: "
            "name its encoding, as in --encoding windows-1252"
        ) from error
    except (OSError, EOFError, UnicodeError, zlib.error, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise LinkOrgsError(f"cannot read {label}: {cause}") from error


@contextmanager
def open_source(location: str | Path) -> Iterator[Source]:
    piped = str(location) == STANDARD_STREAM
    label, path = "standard input" if piped else str(location), Path(location)
    if path.is_file() and not piped:
        yield source_at(label, path)
        return
    # A pipe can be read only once, and a Parquet file or a workbook only from its end.
    with scratch_folder() as folder:
        copy = folder / "input"
        with read_errors(label), copy.open("wb") as target:
            if piped:
                shutil.copyfileobj(sys.stdin.buffer, target)
            else:
                with path.open("rb") as pipe:
                    shutil.copyfileobj(pipe, target)
        yield source_at(label, copy)


def source_at(label: str, path: Path) -> Source:
    with read_errors(label), path.open("rb") as file:
        return Source(label, path, gzipped=file.read(len(_GZIP_SIGNATURE)) == _GZIP_SIGNATURE)
