"""The papers' figure: F2 and the share of true matches found, against the size of the result."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.evaluation.curves import Curve
from linkorgs_db.files.writing import atomic_output

_FORMATS = (".png", ".svg", ".pdf")


def check_plot(path: str) -> None:
    if Path(path).suffix.lower() not in _FORMATS:
        raise LinkOrgsError(f"cannot write {path}: end its name in {', '.join(_FORMATS)}")
    if find_spec("matplotlib") is None:
        raise LinkOrgsError("--plot needs matplotlib: pip install 'linkorgs-db[plot]'")


def plot_curves(curves: Sequence[Curve], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4), layout="constrained")
    f2_panel, recall_panel = figure.subplots(1, 2, sharex=True)
    for curve in curves:
        sizes = [point.links for point in curve.points]
        # The last point is marked, or an algorithm with one threshold would not show.
        style = {"label": curve.algorithm, "marker": "o", "markevery": [-1] if sizes else []}
        f2_panel.plot(sizes, [point.counts.f_score(2) for point in curve.points], **style)
        recall_panel.plot(sizes, [point.counts.recall for point in curve.points], **style)
    ends = [curve.points[-1].counts for curve in curves if curve.points]
    far_too_many = any(end.fp > 10 * (end.tp + end.fn) for end in ends)
    for panel, label in ((f2_panel, "F2"), (recall_panel, "Share of true matches found")):
        panel.set(xlabel="Pairs in the result", ylabel=label, ylim=(0, 1.02))
        panel.set_xscale("log" if far_too_many else "linear")
        panel.grid(alpha=0.3)
    recall_panel.legend(loc="upper left")
    with atomic_output(path) as draft:
        figure.savefig(draft, dpi=150)
