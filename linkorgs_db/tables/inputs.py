"""A command's LEFT or RIGHT, which is a file or a table in the database."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from linkorgs_db.engines.database import Database
from linkorgs_db.errors import DatabaseError, LinkOrgsError
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.reading import open_table
from linkorgs_db.files.source import STANDARD_STREAM
from linkorgs_db.files.table_file import LoadedTable, TableFile


def find_table(database: Database | None, location: str) -> str | None:
    """The quoted name of the table that `location` means, or None if it means a file or a folder.

    A file comes before a table of its name, and a folder after it.
    """
    path = Path(location)
    if database is None or location == STANDARD_STREAM or (path.exists() and not path.is_dir()):
        return None
    try:
        return database.table(location)
    except DatabaseError:
        raise
    except LinkOrgsError as error:
        if location and path.is_dir():
            return None
        raise LinkOrgsError(f"there is no file {location}, and no such table in the database") from error


def check_standard_input(*locations: str | None) -> None:
    if locations.count(STANDARD_STREAM) > 1:
        raise LinkOrgsError("only one input can be standard input (-)")


@contextmanager
def open_input(
    database: Database | None, location: str, options: ReadOptions, expected: Collection[str] = ()
) -> Iterator[TableFile]:
    table = find_table(database, location)
    if database and table:
        yield LoadedTable(location, database.fetch(f"SELECT * FROM {table}"))
    else:
        with open_table(location, options, expected) as file:
            yield file
