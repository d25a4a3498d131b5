"""Link organization names inside DuckDB or Postgres."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from linkorgs_db.errors import LinkOrgsError

if TYPE_CHECKING:
    from linkorgs_db.api import connect, install
    from linkorgs_db.deduplication.frames import dedupe
    from linkorgs_db.tables.frames import match

__version__ = "0.1.0"
__all__ = ["LinkOrgsError", "connect", "dedupe", "install", "match"]

# Imported on first use, so that `linkorgs --help` does not wait for the database drivers.
_MODULES = {"connect": "api", "dedupe": "deduplication.frames", "install": "api", "match": "tables.frames"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
