"""Builds the embedded matcher that gives a database's own answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.interrupts import stop_on_interrupt

if TYPE_CHECKING:
    from linkorgs_db.embedded.matcher import Matcher
    from linkorgs_db.engines.database import Database


def matcher_for(
    database: Database | None, *, threads: int | None = None, memory_limit: str | None = None
) -> Matcher:
    """A matcher on this database's model and directory, or on the bundled ones if it has none."""
    from linkorgs_db.directory import bundled
    from linkorgs_db.embedded.matcher import Matcher
    from linkorgs_db.encoders.embedded_names import stored_vectors
    from linkorgs_db.model.files import Model
    from linkorgs_db.model.store import active_model
    from linkorgs_db.schema.state import read_state

    directory_table: Callable[[str], pa.Table] = bundled.read_table
    state = read_state(database) if database else None
    model = active_model(database) if database and state else Model.bundled()
    if database and state and state.directory_version != bundled.version():

        def directory_table(name: str) -> pa.Table:
            table = database.fetch(f"SELECT * FROM {database.own_schema}.{name}")
            if read_state(database) != state:
                raise LinkOrgsError("another job changed the model or the directory just now; run this again")
            return table

    known = stored_vectors(database, model) if database else None
    matcher = Matcher(model, directory_table, threads=threads, memory_limit=memory_limit, known_vectors=known)
    stop_on_interrupt(matcher)
    return matcher
