"""Accuracy at every threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import pyarrow as pa

from linkorgs_db.evaluation.metrics import Counts
from linkorgs_db.evaluation.tasks import Task, widened
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.options import JoinOptions


@dataclass(frozen=True)
class Point:
    threshold: float
    counts: Counts

    @property
    def links(self) -> int:
        return self.counts.tp + self.counts.fp


@dataclass(frozen=True)
class Curve:
    algorithm: str
    cut_on: str
    # From the strictest threshold to the loosest. A threshold admits the links that equal it.
    points: list[Point]

    def best_with_precision(self, wanted: float) -> Point | None:
        """Of the thresholds that reach this precision, the strictest with the highest recall."""
        reaching = [point for point in self.points if (point.counts.precision or 0) >= wanted]
        return max(reaching, key=lambda point: point.counts.tp, default=None)


def trace_curve(task: Task, linker: Linker, options: JoinOptions) -> Curve:
    cut_on = task.cut_on(options)
    scored = task.predict(linker, widened(options))
    strongest_first = sorted(scored, key=scored.__getitem__, reverse=cut_on != "distance")
    points, links, true_links = [], 0, 0
    for threshold, pairs in groupby(strongest_first, key=scored.__getitem__):
        for pair in pairs:
            links += 1
            true_links += pair in task.truth
        points.append(Point(threshold, task.counts(links, true_links)))
    return Curve(options.algorithm, cut_on, points)


def curve_table(curves: Sequence[Curve]) -> pa.Table:
    headers = ["algorithm", "cut_on", "threshold", "links", *Counts(0, 0, 0, 0).as_row()]
    rows = [
        (curve.algorithm, curve.cut_on, point.threshold, point.links, *point.counts.as_row().values())
        for curve in curves
        for point in curve.points
    ]
    return pa.table({header: [row[index] for row in rows] for index, header in enumerate(headers)})
