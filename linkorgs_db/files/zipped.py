"""The one table in a zip archive."""

import lzma
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import list_columns
from linkorgs_db.files.kinds import ZIP_SIGNATURES, wrong_kind
from linkorgs_db.files.source import Source, read_errors, source_at
from linkorgs_db.interrupts import scratch_folder
from linkorgs_db.progress import report

_WORKBOOK_MEMBERS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml", "mimetype"}
_NOTES = ("readme", "license", "licence", "notice", "changelog", "codebook")
_DOCUMENTS = (".md", ".pdf", ".doc", ".docx", ".rtf", ".htm", ".html")


@contextmanager
def unzipped(source: Source) -> Iterator[Source]:
    """The table in `source` if that is an archive, and otherwise `source` itself."""
    with ExitStack() as cleanup:
        with read_errors(source.label), _zip_errors(source.label):
            if names := _archive_members(source):
                name = _only_table(source.label, names)
                copy = cleanup.enter_context(scratch_folder()) / "input"
                with (
                    source.open_seekable() as file,
                    ZipFile(file).open(name) as member,
                    copy.open("wb") as to,
                ):
                    shutil.copyfileobj(member, to)
                source = source_at(f"{source.label}: {name}", copy)
                if _archive_members(source):
                    raise wrong_kind(source.label, "a zip inside a zip")
        yield source


def _archive_members(source: Source) -> list[str]:
    """The files in a zip, without what macOS adds. A workbook is a zip too, but no archive."""
    if not source.head(4).startswith(ZIP_SIGNATURES):
        return []
    with source.open_seekable() as file:
        names = [member.filename for member in ZipFile(file).infolist() if not member.is_dir()]
    if not (names := [name for name in names if not PurePosixPath(name).name.startswith(".")]):
        raise wrong_kind(source.label, "an empty zip")
    return names if _WORKBOOK_MEMBERS.isdisjoint(names) else []


def _only_table(label: str, names: list[str]) -> str:
    tables = [name for name in names if not _is_note(PurePosixPath(name).name.lower())] or names
    if len(tables) > 1:
        raise wrong_kind(label, f"a zip of {len(names)} files ({list_columns(names)})")
    if len(names) > 1:
        report(f"{label}: reading {tables[0]!r}; for another of its files, unzip it.")
    return tables[0]


def _is_note(name: str) -> bool:
    return name.endswith(_DOCUMENTS) or name.removesuffix(".txt") in _NOTES


@contextmanager
def _zip_errors(label: str) -> Iterator[None]:
    try:
        yield
    # zipfile raises RuntimeError for a password, and for a compression method that it lacks.
    except (BadZipFile, RuntimeError, ValueError, lzma.LZMAError) as error:
        raise LinkOrgsError(f"cannot read {label} as a zip or a workbook: {error}") from error
