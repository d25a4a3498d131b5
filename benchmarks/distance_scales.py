"""Fit each measure's default cut-off and distance-to-probability map, for sql/papers/measures.sql.

    python benchmarks/distance_scales.py FOLDER [MEASURE ...]

The cut-off is the one with the best mean F1 on FOLDER's table tasks. `f1_left_out` is that mean when each
task gets the cut-off that the others choose. The map is a logistic regression on each name's nearest match.
"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from linkorgs_db.evaluation.folders import read_task, task_folders
from linkorgs_db.evaluation.tasks import TableTask
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.options import OPTIONS, JoinOptions
from linkorgs_db.training.mixing.confidence import logistic_regression

COUNTED_CUT_OFFS = np.arange(25)
FRACTIONAL_CUT_OFFS = np.arange(0, 1.2, 0.05).round(2)
CUT_OFFS = {
    **dict.fromkeys(["jaccard", "cosine", "embedding"], FRACTIONAL_CUT_OFFS),
    **dict.fromkeys(["jw", "winkler"], FRACTIONAL_CUT_OFFS * 0.4),
    "soundex": np.zeros(1),
}
# Wide enough to hold every cut-off worth choosing.
MATCHES_PER_NAME = 20


def fit(measure: str, tasks: list[TableTask], linker: Linker) -> str:
    chosen = {"algorithm": "ml"} if measure == "embedding" else {"algorithm": "fuzzy", "measure": measure}
    width = {"max_distance": 0} if measure == "soundex" else {"matches_per_name": MATCHES_PER_NAME}
    cut_offs = CUT_OFFS.get(measure, COUNTED_CUT_OFFS)
    scores, distances, labels, weights = [], [], [], []
    for task in tasks:
        links = task.predict(linker, JoinOptions(**chosen, **width))
        within = ([pair for pair, distance in links.items() if distance <= cut] for cut in cut_offs)
        scores.append([task.count(pairs).f_score(1) for pairs in within])
        distances += links.values()
        labels += [pair in task.truth for pair in links]
        weights += [1 / len(links) for _ in links]
    f1 = np.array(scores)
    best = f1.mean(0).argmax()
    left_out = np.mean([own[(f1.sum(0) - own).argmax()] for own in f1])
    # In standard units, so that the regression's ridge does not flatten a steep map.
    unit = np.std(distances) or 1
    inputs = np.column_stack([np.ones(len(distances)), np.array(distances) / unit])
    intercept, slope = logistic_regression(inputs, np.array(labels, float), np.array(weights)) / [1, unit]
    return f"{measure},{cut_offs[best]:g},{intercept:.2f},{slope:.2f},{f1.mean(0)[best]:.3f},{left_out:.3f}"


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("measures", nargs="*", default=["embedding", *OPTIONS["measure"].choices])
    args = parser.parse_args()
    tasks = [task for task in map(read_task, task_folders(args.folder, None)) if isinstance(task, TableTask)]
    linker = Linker()
    print("measure,cut_off,intercept,slope,f1,f1_left_out")
    for measure in args.measures:
        print(fit(measure, tasks, linker), flush=True)


if __name__ == "__main__":
    main()
