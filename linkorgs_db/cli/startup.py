"""Start-up time that a short command can save."""

import sys
from importlib.abc import MetaPathFinder

COMMANDS_WITHOUT_PANDAS = ("match", "sql", "dedupe")


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def hide_pandas_from_arrow() -> None:
    """Where pandas is installed, Arrow imports it to make its first value, which takes a quarter second.

    Arrow looks only once, so pandas is hidden only for that moment and other libraries can still import it.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.scalar(0)
    finally:
        sys.meta_path.remove(finder)
