"""Runs in batches those of the default algorithm's steps that fill memory and cannot spill to disk."""

from collections.abc import Iterable, Iterator

from linkorgs_db.engines.workspace import Workspace
from linkorgs_db.options import SIDES
from linkorgs_db.progress import progress
from linkorgs_db.udfs.vectors import VectorStore

# Of the memory limit, what normalising one name may take.
_BYTES_PER_NAME = 1800
_MEMORY_LIMIT = "parse_formatted_bytes(current_setting('memory_limit'))"
# The candidates of one batch, at most. Smaller batches profile a right name more often.
BATCH_PAIRS = 720_000
# Longer lists of candidates overlap more, so their batches can be larger.
BATCH_PAIRS_KEEPING_ALL = 2_000_000


def score(workspace: Workspace, vectors: VectorStore, whole_sides: Iterable[str] = SIDES) -> None:
    """Fill `first_scores` and `wider_scores`, in a workspace that follows a join's steps."""
    for side in whole_sides:
        rows, forms = f"FROM {side}_names", f"{side}_forms"
        overflow = f"SELECT count(*) * {_BYTES_PER_NAME} // {_MEMORY_LIMIT} {rows}"
        if batches := int(workspace.fetch(overflow)[0][0].as_py()):
            list(_in_batches(workspace, forms, forms, f"{side}_described", rows, batches + 1))
    _score(workspace, vectors, "first_scores", "SELECT id, block, NULL::bigint AS reach FROM left_blocks")
    if len(workspace.fetch("FROM crowded LIMIT 1")):
        _score(workspace, vectors, "wider_scores", "FROM crowded")


def _score(workspace: Workspace, vectors: VectorStore, target: str, names: str) -> None:
    size = workspace.run("workspace/batch_size.sql", names=names).to_pylist()[0]
    batches = 1 + size["pairs"] // (BATCH_PAIRS_KEEPING_ALL if size["keeps_all"] else BATCH_PAIRS)
    with progress("Matching", size["names"], "names") as advance:
        for _ in _in_batches(workspace, target, "scores", "batch", names, batches):
            vectors.clear()
            advance(size["names"] // batches)


def _in_batches(
    workspace: Workspace, target: str, step: str, source: str, rows: str, count: int
) -> Iterator[None]:
    """Makes `target` of what `step` gives when each batch of `rows` in turn is its `source`."""
    for batch in range(count):
        workspace.put(source, f"FROM ({rows}) WHERE id % {count} = {batch}")
        yield
        workspace.fetch(("INSERT INTO gathered" if batch else "CREATE TABLE gathered AS") + f" FROM {step}")
    workspace.rename("gathered", target)
