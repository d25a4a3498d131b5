"""Renders the templates in sql/ for one engine."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from linkorgs_db import sql

Engine = Literal["duckdb", "postgres"]


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


@cache
def _environment(engine: Engine, vector_schema: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(sql.__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Compiling the matching templates takes longer than a small join.
        bytecode_cache=FileSystemBytecodeCache(pattern="linkorgs-%s.cache"),
    )
    environment.filters.update(identifier=quote_identifier, literal=quote_literal)
    environment.globals.update(engine=engine, vector_schema=quote_identifier(vector_schema))
    environment.globals["primitives"] = environment.get_template(f"primitives/{engine}.sql").module
    return environment


def render(path: str, engine: Engine, vector_schema: str = "public", **values: Any) -> str:
    """Render sql/`path`. `vector_schema` is where a Postgres database keeps pgvector."""
    return _environment(engine, vector_schema).get_template(path).render(values)
