"""What the offline jobs need of a database, whichever engine it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

import pyarrow as pa

from linkorgs_db.templates import Engine


class Database(ABC):
    """Statements take $1, $2 ... parameters on both engines, and commit at once outside `transaction`."""

    engine: Engine

    @abstractmethod
    def render(self, path: str, **values: Any) -> str:
        """Render sql/`path` for this database."""

    @abstractmethod
    def execute(self, statement: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        """Run a statement, or a script without parameters, and return its rows."""

    @abstractmethod
    def fetch(self, query: str, parameters: Sequence[Any] = ()) -> pa.Table: ...

    @abstractmethod
    def batches(self, query: str, parameters: Sequence[Any] = ()) -> Iterator[pa.RecordBatch]: ...

    @abstractmethod
    def append(self, table: str, rows: pa.Table | pa.RecordBatchReader) -> None:
        """Bulk-insert into `table` (already quoted), by column name."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing. An inner block joins the outer one."""

    @abstractmethod
    def job(self) -> AbstractContextManager[None]:
        """A transaction that no other job runs beside."""

    @abstractmethod
    def table(self, name: str) -> str:
        """The quoted name of a user's table or view, as they typed it; a clear error if it is missing."""

    @abstractmethod
    def columns(self, table: str) -> list[str]: ...

    @abstractmethod
    def close(self) -> None: ...
