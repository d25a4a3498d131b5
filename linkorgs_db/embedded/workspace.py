"""A private in-memory DuckDB that holds a model's tables and the primitives that DuckDB lacks."""

import re
import tempfile
from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import PythonUDFType

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.interrupts import stop_on_interrupt
from linkorgs_db.model.files import Model
from linkorgs_db.templates import render
from linkorgs_db.udfs.networks import Networks
from linkorgs_db.udfs.text import TextTables
from linkorgs_db.udfs.vectors import VectorStore

DirectoryTable = Callable[[str], pa.Table]

# DuckDB gives a thread one row group at a time, so with its usual 122,880 rows most joins would use one core.
_STORAGE = "(ROW_GROUP_SIZE 16384)"
_TABLE_REFERENCE = re.compile(r"\blinkorgs\.(\w+)")
FOUND = "STRUCT(left_id BIGINT, block VARCHAR, right_id BIGINT)[]"
SEARCHED = "STRUCT(id BIGINT, block VARCHAR, vector INTEGER)[]"


class Workspace:
    """Not thread-safe: its templates share tables."""

    def __init__(
        self,
        model: Model,
        directory_table: DirectoryTable,
        *,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        self.model = model
        self.vectors = VectorStore(model.vectors)
        self._directory_table = directory_table
        self._loaded: set[str] = set()
        self._spill_folder = tempfile.TemporaryDirectory(prefix="linkorgs-")
        self._render = lru_cache(maxsize=256)(self._render_uncached)
        config: dict[str, Any] = {
            "temp_directory": self._spill_folder.name,
            "preserve_insertion_order": False,
            # These find nothing to improve here, and take longer to look than a small join takes to run.
            "disabled_optimizers": "partial_aggregate_pushdown,common_subplan,compressed_materialization",
        }
        config |= {"threads": threads} if threads else {}
        config |= {"memory_limit": memory_limit} if memory_limit else {}
        try:
            self._database = duckdb.connect(config=config)
        except duckdb.Error as error:
            raise LinkOrgsError(str(error).splitlines()[0]) from error
        self._database.execute(f"ATTACH ':memory:' AS linkorgs {_STORAGE}")
        self.connection = self._database.cursor()
        self.clear()
        self._primitives: list[Callable[..., pa.Array]] = []
        self._register_primitives()
        stop_on_interrupt(self)

    def register(
        self, name: str, function: Callable[..., pa.Array], parameters: list[str], result: str
    ) -> None:
        """Make `function` callable from SQL as linkorgs_<name>. It sees no NULL and no empty batch."""

        @wraps(function)
        def guarded(*columns: pa.ChunkedArray) -> pa.Array:
            return function(*columns) if len(columns[0]) else pa.nulls(0)

        # DuckDB keeps no reference to the callable, and crashes if it is collected.
        self._primitives.append(guarded)
        types: list[Any] = [duckdb.sqltype(parameter) for parameter in parameters]
        self._database.create_function(
            f"linkorgs_{name}", guarded, types, duckdb.sqltype(result), type=PythonUDFType.ARROW
        )

    def put(self, name: str, rows: pa.Table) -> None:
        """Copy `rows` into the table `name`."""
        self.connection.register("incoming", _Stream(rows))
        self.execute(f"CREATE OR REPLACE TABLE {name} AS FROM incoming", load=False)
        self.connection.unregister("incoming")

    def run(self, template: str, **values: Any) -> pa.Table:
        """Run sql/`template`, whose values must be hashable, and return its last statement's rows."""
        return self.execute(self._render(template, **values))

    def execute(self, script: str, *, load: bool = True) -> pa.Table:
        if load:
            self.load_tables(_TABLE_REFERENCE.findall(script))
        try:
            result = self.connection.sql(script)
            return pa.table({}) if result is None else result.to_arrow_table()
        except duckdb.OutOfMemoryException as error:
            raise LinkOrgsError("out of memory or of temporary disk space; raise --memory-limit") from error

    def interrupt(self) -> None:
        self.connection.interrupt()

    def clear(self) -> None:
        """Drop all but the model and the directory."""
        self.connection.close()
        self.connection = self._database.cursor()
        self.connection.execute(
            f"DETACH DATABASE IF EXISTS steps; ATTACH ':memory:' AS steps {_STORAGE}; USE steps"
        )
        self.vectors.clear()

    def _render_uncached(self, template: str, **values: Any) -> str:
        script = render(template, "duckdb", settings=self.model.settings, **values)
        # All of this database is temporary, and temporary tables cannot have its row groups.
        return script.replace("CREATE OR REPLACE TEMP ", "CREATE OR REPLACE ")

    def load_tables(self, names: Iterable[str]) -> None:
        """Load tables of the model or the directory. A script does so when it first names them."""
        for name in set(names) - self._loaded:
            rows = self.model.tables[name] if name in self.model.tables else self._directory_table(name)
            if name == "grams":
                rows = rows.append_column("vector", pa.array(np.arange(len(rows), dtype=np.int32)))
            self.put(f"linkorgs.{name}", rows)
            self._loaded.add(name)

    def _register_primitives(self) -> None:
        text = TextTables(self.model.tables["folds"], self.model.tables["lexicon"])
        self.register("fold", text.fold, ["VARCHAR"], "VARCHAR")
        self.register("transliterate", text.transliterate, ["VARCHAR"], "VARCHAR")
        self.register("replace_words", text.replace_words, ["VARCHAR"], "VARCHAR")
        self.register("sum_vectors", self.vectors.sum_vectors, ["INTEGER[]"], "INTEGER")
        self.register("vector_length", self.vectors.length, ["INTEGER"], "DOUBLE")
        self.register("cosine", self.vectors.cosine, ["INTEGER", "INTEGER"], "DOUBLE")
        self.register(
            "nearest",
            self.vectors.nearest,
            [SEARCHED, SEARCHED, "INTEGER"],
            FOUND,
        )
        self.register("within", self.vectors.within, [SEARCHED, SEARCHED, "DOUBLE"], FOUND)
        networks = Networks(self.model.settings.get("networks", {}))
        self.register("network", networks.evaluate, ["VARCHAR", "DOUBLE[]"], "DOUBLE")


class _Stream:
    """Offers DuckDB only the Arrow stream; for a pyarrow table it would import pyarrow.dataset."""

    def __init__(self, rows: pa.Table) -> None:
        self._rows = rows

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.__arrow_c_stream__(requested_schema)
