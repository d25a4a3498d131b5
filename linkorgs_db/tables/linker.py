"""The matcher together with a database's overrides, as every client-side join uses them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa

from linkorgs_db.engines import matcher_for
from linkorgs_db.engines.database import Database
from linkorgs_db.options import JoinOptions
from linkorgs_db.schema.state import read_state

if TYPE_CHECKING:
    from linkorgs_db.embedded.matcher import Matcher


@dataclass(frozen=True)
class Linker:
    database: Database | None = None
    threads: int | None = None
    memory_limit: str | None = None

    @cached_property
    def matcher(self) -> "Matcher":
        return matcher_for(self.database, threads=self.threads, memory_limit=self.memory_limit)

    def join(self, left: pa.Table, right: pa.Table, options: JoinOptions) -> pa.Table:
        return self.matcher.join(left, right, options, self.overrides())

    def overrides(self) -> pa.Table | None:
        if self.database is None or read_state(self.database) is None:
            return None
        in_force = f"{self.database.own_schema}.overrides_in_force"
        return self.database.fetch(f"SELECT left_name, right_name, block, accepted FROM {in_force}")
