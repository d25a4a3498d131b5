"""One table in many Parquet files, as Spark, DuckDB, Dask and Arrow write it."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import list_columns
from linkorgs_db.files.kinds import PARQUET_SIGNATURE, wrong_kind
from linkorgs_db.files.parquet import ParquetFile
from linkorgs_db.files.source import read_errors, source_at
from linkorgs_db.files.table_file import TableFile

# Only their logs say which parts still count.
_LOGGED_TABLES = {"_delta_log": "a Delta Lake table", ".hoodie": "a Hudi table"}
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"

# A file, and the values that folders such as `country=DE` give its rows.
Part = tuple[ParquetFile, dict[str, str | None]]


class ParquetFolder(TableFile):
    def __init__(self, folder: Path) -> None:
        self.label = str(folder)
        with read_errors(self.label):
            self._parts = [_open_part(folder, path) for path in _files(folder)]
            if not self._parts:
                raise wrong_kind(self.label, "an empty folder")
            schemas = [_schema(part) for part in self._parts]
            for (file, _), schema in zip(self._parts, schemas, strict=True):
                if odd := sorted(set(schema.names) ^ set(schemas[0].names)):
                    raise LinkOrgsError(
                        f"{folder} is not one table: only one of {self._parts[0][0].label} and {file.label} "
                        f"has {list_columns(odd)}"
                    )
            self.schema = pa.unify_schemas(schemas, promote_options="permissive")

    def batches(self) -> Iterator[pa.RecordBatch]:
        for file, partition in self._parts:
            with read_errors(file.label):
                for batch in file.batches():
                    for name, value in partition.items():
                        batch = batch.append_column(
                            name, pa.repeat(pa.scalar(value, pa.string()), len(batch))
                        )
                    yield batch.select(self.columns).cast(self.schema)


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_by_number):
        if path.name in _LOGGED_TABLES:
            raise wrong_kind(str(folder), _LOGGED_TABLES[path.name])
        # Markers and checksums, such as _SUCCESS, are no parts.
        if not re.fullmatch(r"\..*|_[^=]*", path.name):
            yield from _files(path) if path.is_dir() else [path]


def _by_number(path: Path) -> str:
    """Puts part.2 before part.10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name) + path.name


def _open_part(folder: Path, path: Path) -> Part:
    with read_errors(str(path)):
        source = source_at(str(path), path) if path.is_file() else None
        if source is None or source.head(len(PARQUET_SIGNATURE)) != PARQUET_SIGNATURE:
            raise wrong_kind(str(folder), f"a folder in which {path.relative_to(folder)} is not Parquet")
        file = ParquetFile(source)
    named = (name.split("=", 1) for name in path.parent.relative_to(folder).parts if "=" in name)
    values = {unquote(key): None if value == _NULL_PARTITION else unquote(value) for key, value in named}
    return file, {key: value for key, value in values.items() if key not in file.columns}


def _schema(part: Part) -> pa.Schema:
    file, partition = part
    return pa.schema([*file.schema, *(pa.field(name, pa.string()) for name in partition)])
