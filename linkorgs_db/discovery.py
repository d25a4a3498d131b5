"""Finds the parts of a package or of sql/ that are added by adding a file."""

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType

from linkorgs_db import sql

SQL_FOLDER = Path(sql.__file__).parent


def modules_in(package: ModuleType) -> list[ModuleType]:
    """Every module of a package, by its ORDER and then by name."""
    modules = [
        import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)
    ]
    return sorted(modules, key=lambda module: getattr(module, "ORDER", 50))


def templates_in(folder: str) -> list[str]:
    """The templates of sql/`folder` by name. Those that start with _ are only there to be imported."""
    return sorted(f"{folder}/{path.name}" for path in (SQL_FOLDER / folder).glob("[!_]*.sql"))
