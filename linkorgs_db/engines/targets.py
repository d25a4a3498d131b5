"""Tells which engine a --db value points to."""

import re

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.templates import Engine

_POSTGRES = re.compile(r"postgres(ql)?://|(.*\s)?(host|hostaddr|port|dbname|user|password|service)\s*=")
_OTHER_URL = re.compile(r"[\w+]{2,}:.*(//|@)|.*password\s*=", re.IGNORECASE | re.DOTALL)


def engine_of(target: str | None) -> Engine:
    if target and _POSTGRES.match(target):
        return "postgres"
    if target and _OTHER_URL.match(target):
        # It is not quoted back, since it may hold a password.
        raise LinkOrgsError("the database must be a DuckDB file or a URL that starts with postgresql://")
    return "duckdb"
