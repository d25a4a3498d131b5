"""The keys by which names reach the default algorithm's clusters."""

import numpy as np
import pyarrow as pa

from linkorgs_db.directory.bridging import joined
from linkorgs_db.engines.database import Database
from linkorgs_db.engines.workspace import Workspace
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.progress import progress

# By looseness, as sql/matching/lookup.sql numbers it.
KEY_COLUMNS = ("strict_key", "core_key", "loose_key")
KEY_TABLES = ("directory_keys", "directory_bridges")


def find_keys(workspace: Workspace, matcher: Matcher) -> None:
    """Fill the workspace's table `keys`, with a row for each alias that is not a placeholder."""
    columns = ", ".join(f"{column} text" for column in KEY_COLUMNS)
    workspace.execute(f"CREATE TABLE keys (alias_id bigint, {columns})")
    total = workspace.value("SELECT count(*) FROM aliases")
    with progress("Normalising", total, "aliases") as advance:
        for aliases in workspace.batches("FROM aliases"):
            workspace.put("some_aliases", pa.Table.from_batches([aliases]))
            with matcher.about(aliases["alias"]) as names:
                keys = names.fetch("SELECT name, key, looseness FROM lookup_keys JOIN forms USING (id)")
            workspace.put("some_keys", keys)
            workspace.run("directory/cluster/add_keys.sql", key_columns=KEY_COLUMNS)
            advance(aliases.num_rows)


def publish_keys(workspace: Workspace, database: Database) -> None:
    """Replace the database's keys with those of the clustering in the workspace."""
    ties = workspace.run("directory/cluster/ties.sql")
    records = np.arange(workspace.value("SELECT count(*) FROM records"))
    workspace.put("pieces", pa.table({"record": records, "piece": joined(len(records), ties)}))
    workspace.run("directory/cluster/directory_keys.sql", key_columns=KEY_COLUMNS)
    for table in KEY_TABLES:
        database.execute(f"DELETE FROM linkorgs.{table}")
    workspace.give("new_directory_bridges", database, "directory_bridges")
    for column in KEY_COLUMNS:
        workspace.give(f"new_{column}s", database, "directory_keys")
