"""The signals of labelled data, as the matching SQL computes them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linkorgs_db.directory import bundled
from linkorgs_db.embedded import combined
from linkorgs_db.embedded.matcher import Matcher
from linkorgs_db.model.files import Model
from linkorgs_db.options import JoinOptions
from linkorgs_db.training.tasks import JoinTask, PairTask

_SCORE_COLUMNS = [
    "left_id",
    "block",
    "right_id",
    "right_block",
    "right_core",
    "right_cluster",
    "crowding",
    "probability",
    "reason",
]


@dataclass(frozen=True)
class Observed:
    """A row for each related pair. For a join, `scores` has the same rows, lacking only their evidence."""

    task: JoinTask | PairTask
    signals: NDArray[np.float64]
    labels: NDArray[np.float64]
    scores: pa.Table | None = None


class Observer:
    def __init__(self, model: Model) -> None:
        blank = pa.array([], pa.string())
        self.signal_names = Matcher(model, bundled.read_table).signals(blank, blank).column_names[3:]
        # Candidates and signals do not depend on the mix, so any network will do while they are gathered.
        unit = {"inputs": [0.0] * len(self.signal_names), "bias": 0.0, "output": 0.0}
        settings = {"signals": self.signal_names, "networks": {"match": {"bias": 0.0, "units": [unit]}}}
        self.matcher = Matcher(model.replace(settings=settings), bundled.read_table)

    def observe(self, task: JoinTask | PairTask, keep: str = "best") -> Observed:
        if isinstance(task, PairTask):
            rows = self.matcher.signals(
                *(pa.array(side, pa.string()) for side in zip(*task.pairs, strict=True))
            )
            return Observed(task, self._matrix(rows), np.array(task.labels)[rows["position"].to_numpy()])
        with self.matcher.workspace() as workspace:
            combined.score(
                workspace,
                pa.table({"name": task.left}),
                pa.table({"name": task.right}),
                JoinOptions(keep=keep),
            )
            rows = workspace.run("training/candidate_signals.sql")
        pairs = zip(rows["left_name"].to_pylist(), rows["right_name"].to_pylist(), strict=True)
        labels = np.array([pair in task.truth for pair in pairs], np.float64)
        scores = rows.select(["left_name", "right_name", *_SCORE_COLUMNS]).append_column(
            "label", pa.array(labels)
        )
        return Observed(task, self._matrix(rows), labels, scores)

    def _matrix(self, rows: pa.Table) -> NDArray[np.float64]:
        return np.column_stack([rows[name].cast(pa.float64()).to_numpy() for name in self.signal_names])
