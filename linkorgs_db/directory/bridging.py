"""Bridging: deciding which pages, in whichever sources, stand for one organization.

Same-as links and websites make bodies of pages. Unambiguous names then make entities of bodies.
"""

import numpy as np
import pyarrow as pa

from linkorgs_db.directory.sparse_rows import Indices, components
from linkorgs_db.directory.workspace import Workspace


def bridge(workspace: Workspace) -> None:
    """Fill the workspace's tables `bodies` and `entities`."""
    pages = np.arange(workspace.duckdb.value("SELECT count(*) FROM pages"), dtype=np.int32)
    bodies = joined(len(pages), workspace.run("cluster/bridge_by_address.sql"))
    workspace.put("bodies", pa.table({"page": pages, "body": bodies}))
    entities = joined(len(pages), workspace.run("cluster/bridge_by_name.sql"))[bodies]
    workspace.put("entities", pa.table({"page": pages, "entity": entities}))


def joined(size: int, pairs: pa.Table) -> Indices:
    """Label the groups that `pairs` make of the numbers below `size`."""
    return components(size, pairs.column(0).to_numpy(), pairs.column(1).to_numpy())
