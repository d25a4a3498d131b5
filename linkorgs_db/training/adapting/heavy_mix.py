"""Adds a heavy encoder to a model, and fits the weights of sql/matching/heavy.sql."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.encoders.base import Encoder, Vectors
from linkorgs_db.model.encoders.stored import with_encoder
from linkorgs_db.model.files import Model
from linkorgs_db.options import JoinOptions
from linkorgs_db.training.adapting.trials import Trained, alias_join, empty_directory, join_counts, sides
from linkorgs_db.training.mixing.confidence import logistic_regression
from linkorgs_db.training.tasks import JoinTask

Floats = NDArray[np.float64]
Mix = dict[str, dict[str, dict[str, float]]]

# Of matches, and of non-matches, to fit three weights on.
FEWEST_EXAMPLES = 40


class TooFewExamples(LinkOrgsError):
    pass


def calibration_task(groups: Iterable[list[str]], seed: int) -> JoinTask:
    task = alias_join(groups, seed)
    if len(task.truth) < FEWEST_EXAMPLES:
        raise _too_few(len(task.truth))
    return task


def calibrate(base: Model, encoder: Encoder, task: JoinTask) -> Trained:
    """`task` must be new to both `base` and `encoder`, or whichever has seen it gets too much weight."""
    names = task.left + task.right
    vectors = dict(zip(names, encoder.encode(names), strict=True))

    def matcher(model: Model) -> Matcher:
        return Matcher(model, empty_directory, known_vectors=lambda _: vectors)

    unmixed = with_encoder(base, encoder, mix=_everywhere(constant=0, static=0, cosine=0))
    left, right = sides(task)
    with matcher(unmixed).joining(JoinOptions(), None, left_rows=left, right_rows=right) as workspace:
        rows = workspace.run("training/heavy_signals.sql")
    pairs = zip(rows["left_name"].to_pylist(), rows["right_name"].to_pylist(), strict=True)
    labels = np.array([pair in task.truth for pair in pairs], np.float64)
    if not _enough(labels):
        raise _too_few(int(min(labels.sum(), (1 - labels).sum())))
    intercept, slope = _logistic(labels, np.sqrt(np.maximum(2 - 2 * rows["cosine"].to_numpy(), 0)))
    distance_map = _rounded(intercept=intercept, slope=slope)
    model = with_encoder(base, encoder, mix=_mix(rows, labels), distance_map=distance_map)
    scores = join_counts(matcher(base), task), join_counts(matcher(model), task)
    return Trained(model, {"calibration aliases": scores})


def assume_mix(base: Model, encoder: Encoder, vectors: Vectors) -> Model:
    """For vectors that come with no labels. The weights are set by judgement, on the vectors' own scale.

    A name's tenth-nearest neighbour is taken to be a look-alike that tells nothing. From its cosine to a
    cosine of 1 is evidence enough to link a pair that the default has ruled out.
    """
    sample = vectors[:: 1 + len(vectors) // 500]
    rank = min(10, len(vectors) - 1)
    tenth = [np.partition(vectors @ vector, -rank - 1)[-rank - 1] for vector in sample]
    look_alike = min(float(np.median(tenth)), 0.999)
    slope = 9 / (1 - look_alike)
    even_distance = np.sqrt(1 - look_alike)
    return with_encoder(
        base,
        encoder,
        mix=_everywhere(constant=-slope * look_alike, static=-0.3, cosine=slope),
        distance_map=_rounded(intercept=9, slope=-9 / even_distance),
    )


def _everywhere(**weights: float) -> Mix:
    by_script = dict.fromkeys(("same_script", "other_script"), _rounded(**weights))
    return dict.fromkeys(("weighed", "ruled_out"), by_script)


def _mix(rows: pa.Table, labels: Floats) -> Mix:
    """A multilingual encoder knows far more than the default across scripts, and little more within one.

    A kind of pair that has too few examples borrows from the other script, and then from all pairs.
    """
    across, ruled_out = rows["other_script"].to_numpy(), rows["ruled_out"].to_numpy()
    mix: Mix = {}
    for standing, alike in (("weighed", ~ruled_out), ("ruled_out", ruled_out)):
        for script, same in (("same_script", ~across), ("other_script", across)):
            widening = alike & same, alike, np.ones_like(alike)
            chosen = next(chosen for chosen in widening if _enough(labels[chosen]))
            mix.setdefault(standing, {})[script] = _shift(rows.filter(chosen), labels[chosen])
    return mix


def _shift(rows: pa.Table, labels: Floats) -> dict[str, float]:
    """The fit with the cosine, less the fit without it on the pairs that the default finds alone.

    The difference is the encoder's own evidence. How hard this one task is cancels out of it, so the
    default's calibration, which comes from many tasks, stands.
    """
    static, cosine = rows["bounded"].to_numpy(), rows["cosine"].to_numpy()
    alone = rows["by_default"].to_numpy() & ~rows["ruled_out"].to_numpy()
    without = _logistic(labels[alone], static[alone]) if _enough(labels[alone]) else np.array([0.0, 1.0])
    constant, static_weight, cosine_weight = _logistic(labels, static, cosine) - np.append(without, 0)
    return _rounded(constant=constant, static=static_weight, cosine=cosine_weight)


def _logistic(labels: Floats, *columns: Floats) -> Floats:
    """The intercept and the weights. Encoders' cosines differ in spread, so columns are standardised."""
    inputs = np.column_stack(columns)
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 1e-3)
    ones = np.ones(len(labels))
    fitted = logistic_regression(np.column_stack([ones, (inputs - mean) / spread]), labels, ones)
    return np.array([fitted[0] - fitted[1:] @ (mean / spread), *fitted[1:] / spread])


def _enough(labels: Floats) -> bool:
    return bool(min(labels.sum(), (1 - labels).sum()) >= FEWEST_EXAMPLES)


def _too_few(found: int) -> TooFewExamples:
    return TooFewExamples(
        f"calibrating an encoder takes {FEWEST_EXAMPLES} matches and non-matches among held-out aliases, "
        f"and there are {found}; load more aliases or pairs"
    )


def _rounded(**weights: float) -> dict[str, float]:
    return {name: round(float(weight), 4) for name, weight in weights.items()}
