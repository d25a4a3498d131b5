"""Keeps a large right side's keys between refreshes, since making them is a third of a full run.

They travel as Parquet files, which both engines store and return far faster than a row per key.
"""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from linkorgs_db.embedded.workspace import Workspace
from linkorgs_db.engines.database import Database
from linkorgs_db.links.store import Link
from linkorgs_db.templates import quote_literal

PART_BYTES = 16_000_000


@dataclass(frozen=True)
class RightKeys:
    """A refresh deletes the stored files when the right side, the model or the directory has changed."""

    database: Database
    link: Link
    workspace: Workspace
    folder: Path

    def save(self) -> None:
        """Store them from a workspace that has just scored a join."""
        self.database.execute("DELETE FROM linkorgs.saved_keys WHERE link = $1", [self.link.name])
        insert = "INSERT INTO linkorgs.saved_keys (link, file_name, part, content) VALUES ($1, $2, $3, $4)"
        for relation, path in self._files().items():
            target = quote_literal(str(path))
            self.workspace.execute(f"COPY (FROM {relation}) TO {target} (COMPRESSION zstd)", load=False)
            with path.open("rb") as file:
                for part, content in enumerate(iter(lambda: file.read(PART_BYTES), b"")):
                    self.database.execute(insert, [self.link.name, path.name, part, content])

    def restore(self) -> bool:
        """Put them in the workspace, if they are stored."""
        stored = "FROM linkorgs.saved_keys WHERE link = $1 AND file_name = $2"
        for relation, path in self._files().items():
            parts = self.database.value(f"SELECT count(*) {stored}", [self.link.name, path.name])
            if not parts:
                return False
            with path.open("wb") as file:
                for part in range(parts):
                    query = f"SELECT content {stored} AND part = $3"
                    file.write(self.database.value(query, [self.link.name, path.name, part]))
            source = quote_literal(str(path))
            self.workspace.execute(f"CREATE TEMP VIEW {relation} AS FROM read_parquet({source})", load=False)
        return True

    def _files(self) -> dict[str, Path]:
        relations = ["right_names", "right_blocks", "right_keys"]
        relations += [] if self.link.right.url is None else ["right_urls"]
        # A key is DuckDB's own hash, which it may change in any release.
        return {name: self.folder / f"{name}-{duckdb.__version__}.parquet" for name in relations}
