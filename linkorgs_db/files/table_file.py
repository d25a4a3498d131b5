"""What every kind of file looks like once it is open."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import pyarrow as pa


class TableFile(ABC):
    label: str
    schema: pa.Schema

    @property
    def columns(self) -> list[str]:
        return list(self.schema.names)

    @abstractmethod
    def batches(self) -> Iterator[pa.RecordBatch]:
        """The rows in order, from the first one each time."""

    def read(self) -> pa.Table:
        return pa.Table.from_batches(self.batches(), self.schema)

    def place(self, row: int) -> str:
        """Where a user finds the data row with this index."""
        return f"{self.label}, row {row + 1}"


class LoadedTable(TableFile):
    """Rows that are already in memory. `lines` holds each row's number in the file that it came from."""

    def __init__(
        self, label: str, table: pa.Table, lines: Sequence[int] | None = None, unit: str = "row"
    ) -> None:
        self.label, self.schema = label, table.schema
        self._table, self._unit = table, unit
        self._lines = range(1, table.num_rows + 1) if lines is None else lines

    def batches(self) -> Iterator[pa.RecordBatch]:
        return iter(self._table.to_batches())

    def read(self) -> pa.Table:
        return self._table

    def place(self, row: int) -> str:
        return f"{self.label}, {self._unit} {self._lines[row]}"
