"""Alembic's entry point. `linkorgs init` runs it; it is not meant for the `alembic` command.

Alembic works in its offline mode and each statement that it writes is run at once on our own
connection. So revisions share the transaction of `init`, and DuckDB needs no SQLAlchemy dialect.
"""

import io
from typing import Any

from alembic import context


class StatementRunner(io.StringIO):
    def __init__(self, database: Any) -> None:
        super().__init__()
        self.database = database

    def write(self, statement: str) -> int:
        self.database.execute(statement)
        return len(statement)


context.configure(
    dialect_name="postgresql",
    output_buffer=StatementRunner(context.config.attributes["database"]),
    version_table_schema="linkorgs",
    transactional_ddl=False,
)
context.run_migrations()
