"""Adds a heavy encoder to a model, and fits the weights of sql/matching/heavy.sql."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linkorgs_db.embedded import combined
from linkorgs_db.embedded.matcher import Matcher
from linkorgs_db.encoders.base import Encoder, Vectors
from linkorgs_db.encoders.stored import with_encoder
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.files import Model
from linkorgs_db.options import JoinOptions
from linkorgs_db.training.confidence import logistic_regression
from linkorgs_db.training.tasks import JoinTask
from linkorgs_db.training.trials import Trained, empty_directory, join_counts, sides

Floats = NDArray[np.float64]

# Of matches, and of non-matches, to fit three weights on.
FEWEST_EXAMPLES = 40
NO_SHIFT = {"constant": 0.0, "static": 0.0, "cosine": 0.0}


class TooFewExamples(LinkOrgsError):
    pass


def calibrate(base: Model, encoder: Encoder, task: JoinTask) -> Trained:
    """`task` must be new to both `base` and `encoder`, or whichever has seen it gets too much weight."""
    if len(task.truth) < FEWEST_EXAMPLES:
        raise _too_few(len(task.truth))
    names = task.left + task.right
    vectors = dict(zip(names, encoder.encode(names), strict=True))

    def matcher(model: Model) -> Matcher:
        return Matcher(model, empty_directory, known_vectors=lambda wanted: {n: vectors[n] for n in wanted})

    unmixed = with_encoder(base, encoder, mix={"same_script": NO_SHIFT, "other_script": NO_SHIFT})
    with matcher(unmixed).workspace() as workspace:
        combined.score(workspace, *sides(task), JoinOptions())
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

    A name's tenth-nearest neighbour is taken to be a look-alike that does not match. Even odds lie a
    third of the way from its cosine to 1, and the two opinions count equally.
    """
    sample = vectors[:: 1 + len(vectors) // 500]
    rank = min(10, len(vectors) - 1)
    tenth = [np.partition(vectors @ vector, -rank - 1)[-rank - 1] for vector in sample]
    look_alike = min(float(np.median(tenth)), 0.999)
    even, slope = look_alike + (1 - look_alike) / 3, 12 / (1 - look_alike)
    shift = _rounded(constant=-slope * even / 2, static=-0.5, cosine=slope / 2)
    distance = np.sqrt(2 - 2 * even)
    distance_map = _rounded(intercept=slope * distance**2, slope=-slope * distance)
    return with_encoder(
        base, encoder, mix={"same_script": shift, "other_script": shift}, distance_map=distance_map
    )


def _mix(rows: pa.Table, labels: Floats) -> dict[str, dict[str, float]]:
    """A multilingual encoder knows far more than the default across scripts, and little more within one."""
    across = rows["other_script"].to_numpy()
    return {
        name: _shift(rows.filter(chosen), labels[chosen]) if _enough(labels[chosen]) else _shift(rows, labels)
        for name, chosen in (("same_script", ~across), ("other_script", across))
    }


def _shift(rows: pa.Table, labels: Floats) -> dict[str, float]:
    """The fit with the cosine, less the fit without it on the pairs that the default finds alone.

    The difference is the encoder's own evidence. How hard this one task is cancels out of it, so the
    default's calibration, which comes from many tasks, stands.
    """
    static, cosine, alone = (rows[name].to_numpy() for name in ("bounded", "cosine", "by_default"))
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
