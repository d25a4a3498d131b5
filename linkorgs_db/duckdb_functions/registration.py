"""Puts the UDFs and the macros into a DuckDB database."""

import threading
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import duckdb
import pyarrow as pa

from linkorgs_db.discovery import modules_in, templates_in
from linkorgs_db.duckdb_functions import wrappers
from linkorgs_db.duckdb_functions.function import Function
from linkorgs_db.duckdb_functions.session import Session
from linkorgs_db.duckdb_functions.wrappers.join import OPTION_TYPES
from linkorgs_db.engines.duckdb import DuckDB
from linkorgs_db.errors import DatabaseError

PREFIX = "linkorgs_python_"

_lock = threading.Lock()
_sessions: list[Session] = []
# DuckDB holds a bare pointer to a UDF, and may call it after the connection that registered it is gone.
_callables: list[Callable[..., Any]] = []


def install_functions(database: DuckDB, threads: int | None = None, memory_limit: str | None = None) -> None:
    """Writes nothing to a database file, so it works on one that is read-only or not initialised."""
    with _lock:
        session = _registered_session(database) or _register(database, threads, memory_limit)
        session.borrow_cursor(database.connection)
    # Temporary macros shadow any that an older release stored, but other cursors do not see them.
    create_macros(database, temporary=True)


def create_macros(database: DuckDB, temporary: bool) -> None:
    create = "CREATE OR REPLACE TEMPORARY MACRO " if temporary else "CREATE OR REPLACE MACRO main."
    for path in templates_in("duckdb"):
        database.execute(database.render(path, create_macro=create, join_options=OPTION_TYPES))


def _registered_session(database: DuckDB) -> Session | None:
    try:
        session: Session = _sessions[database.value(f"SELECT {PREFIX}session()")]
    except DatabaseError:
        return None
    return session


def _register(database: DuckDB, threads: int | None, memory_limit: str | None) -> Session:
    session, number = Session(database.catalog, threads, memory_limit), len(_sessions)
    _sessions.append(session)

    def add(name: str, body: Callable[..., Any], parameters: list[str], returns: str, **options: Any) -> None:
        _callables.append(body)
        types = [duckdb.sqltype(parameter) for parameter in parameters]
        database.connection.create_function(PREFIX + name, body, types, duckdb.sqltype(returns), **options)

    for module in modules_in(wrappers):
        for function in module.FUNCTIONS:
            parameters = ["BIGINT", *function.parameters]
            body = _as_udf(session, function)
            add(function.name, body, parameters, function.returns, type="arrow", null_handling="special")
    add("table_or", session.table_or, ["VARCHAR", "VARCHAR"], "VARCHAR")
    add("session", lambda: number, [], "BIGINT")
    return session


def _as_udf(session: Session, function: Function) -> Callable[..., Any]:
    def udf(transaction: pa.ChunkedArray, *columns: pa.ChunkedArray) -> Any:
        if not transaction:
            return transaction
        matcher = session.matcher(transaction[0].as_py())
        return function.body(matcher, *(column.combine_chunks() for column in columns))

    # DuckDB counts the parameters in the signature.
    count = 1 + len(function.parameters)
    signature = Signature([Parameter(f"column{i}", Parameter.POSITIONAL_OR_KEYWORD) for i in range(count)])
    vars(udf)["__signature__"] = signature
    return udf
