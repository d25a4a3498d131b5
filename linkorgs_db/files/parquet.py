"""Parquet, with its types."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet

from linkorgs_db.files.headers import unique_headers
from linkorgs_db.files.source import Source, read_errors
from linkorgs_db.files.table_file import TableFile


class ParquetFile(TableFile):
    def __init__(self, source: Source) -> None:
        self.label = source.label
        self._bytes = pa.py_buffer(source.head(-1)) if source.gzipped else source.path
        with pyarrow.parquet.ParquetFile(self._bytes) as file:
            stored = file.schema_arrow
        headers = unique_headers(name.strip() for name in stored.names)
        self.schema = pa.schema(zip(headers, stored.types, strict=True))

    def batches(self) -> Iterator[pa.RecordBatch]:
        with read_errors(self.label), pyarrow.parquet.ParquetFile(self._bytes) as file:
            for batch in file.iter_batches():
                # Parquet readers do not check that text is UTF-8.
                batch.validate(full=True)
                yield pa.record_batch(batch.columns, schema=self.schema)
