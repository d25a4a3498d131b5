"""Opening a file that someone else publishes, zipped or not."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, is_zipfile

from linkorgs_db.errors import LinkOrgsError

_MALFORMED = (AttributeError, BadZipFile, EOFError, IndexError, TypeError, ValueError, zlib.error)


def streams(path: Path, choose: Callable[[list[str]], list[str]]) -> Iterator[IO[bytes]]:
    """The chosen members of a zip, each opened in turn, or the file itself if it is no zip."""
    if path.suffix.lower() != ".zip" and not is_zipfile(path):
        with path.open("rb") as stream:
            yield stream
        return
    with ZipFile(path) as archive:
        # Archives made on a Mac hold a shadow of each file.
        members = choose([name for name in archive.namelist() if not name.startswith("__MACOSX/")])
        if not members:
            raise BadZipFile("the archive holds no such file")
        for member in members:
            with archive.open(member) as stream:
                yield stream


@contextmanager
def expecting(description: str, path: Path, *parse_errors: type[Exception]) -> Iterator[None]:
    """Turn whatever a file of the wrong shape raises into one line."""
    malformed: tuple[type[Exception], ...] = _MALFORMED + parse_errors
    try:
        yield
    except OSError as error:
        raise LinkOrgsError(f"cannot read {error.filename or path}: {error.strerror or error}") from error
    except KeyError as error:
        raise LinkOrgsError(f"{path} is not {description}: {error} is missing") from error
    except malformed as error:
        raise LinkOrgsError(f"{path} is not {description}, or it is damaged") from error
