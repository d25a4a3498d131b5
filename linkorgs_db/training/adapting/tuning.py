"""Tunes a model on a user's own aliases and decisions, and scores it on some that it has not seen."""

import random
import zlib

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize
from scipy.special import expit

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.evaluation.metrics import Counts
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import Model
from linkorgs_db.training.adapting.labelled import Labelled
from linkorgs_db.training.adapting.trials import Trained, alias_join, compare, empty_directory, join_counts
from linkorgs_db.training.corpus import alias_pairs
from linkorgs_db.training.static import ngram

Pairs = list[tuple[str, str, float]]

# More than the encoders hold out, since a user may have only a hundred labels.
HELD_OUT_PERCENT = 20
EPOCHS = 5
FEWEST_EXAMPLES = 10
# The spread of the prior on each weight's change: a few labels move the mix little, and many move it far.
_PRIOR_SPREAD = 0.15


def tune(base: Model, labelled: Labelled, *, epochs: int, seed: int) -> Trained:
    groups = [*labelled.own_groups().items(), *labelled.accepted_groups().items()]
    held_out = [names for key, names in groups if _is_held_out(key)]
    unseen = {name for names in held_out for name in names}
    training_pairs, held_out_pairs = _split_pairs(labelled.pairs, unseen)
    training = [[name for name in names if name not in unseen] for _, names in groups]
    matches = alias_pairs([names for names in training if len(names) > 1], random.Random(seed))
    if len(matches) < FEWEST_EXAMPLES:
        raise LinkOrgsError(
            f"tuning takes at least {FEWEST_EXAMPLES} matching pairs of your own besides those held out, and "
            f"there are {len(matches)}; add some with `linkorgs load aliases`, `load pairs` or `override`"
        )
    # The mix learns first: afterwards these pairs' vectors look better than a new pair's will.
    model = ngram.fine_tune(adapt_mix(base, training_pairs), matches, epochs=epochs, seed=seed)

    before, after = Matcher(base, empty_directory), Matcher(model, empty_directory)
    scores = {}
    if (task := alias_join(held_out, seed)).truth:
        scores["held-out aliases"] = join_counts(before, task), join_counts(after, task)
    if held_out_pairs:
        scores["held-out pairs"] = _pair_counts(before, held_out_pairs), _pair_counts(after, held_out_pairs)
    return Trained(model, scores)


def adapt_mix(model: Model, pairs: Pairs) -> Model:
    """Refit the output layer of the mix, close to where it is. Labels of one kind alone teach it nothing."""
    if not pairs:
        return model
    signals = Matcher(model, empty_directory).signals(*_columns(pairs))
    labels = np.array([label for _, _, label in pairs])[signals["position"].to_numpy()]
    if min(labels.sum(), (1 - labels).sum()) < FEWEST_EXAMPLES:
        return model
    network = model.settings["networks"]["match"]
    units = network["units"]
    inputs = np.column_stack([signals[name].cast(pa.float64()) for name in model.settings["signals"]])
    hidden = np.maximum(
        inputs @ np.array([unit["inputs"] for unit in units]).T + [u["bias"] for u in units], 0
    )
    hidden = np.column_stack([np.ones(len(labels)), hidden])
    start = np.array([network["bias"], *(unit["output"] for unit in units)])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, pull = hidden @ weights, (weights - start) / _PRIOR_SPREAD**2
        loss = (np.logaddexp(0, log_odds) - labels * log_odds).sum() + pull @ (weights - start) / 2
        return loss, hidden.T @ (expit(log_odds) - labels) + pull

    bias, *outputs = minimize(loss_and_gradient, start, jac=True).x.round(4).tolist()
    refitted = [{**unit, "output": output} for unit, output in zip(units, outputs, strict=True)]
    networks = {**model.settings["networks"], "match": {**network, "bias": bias, "units": refitted}}
    return model.replace(settings={"networks": networks})


def _is_held_out(key: str) -> bool:
    return zlib.crc32(key.encode()) % 100 < HELD_OUT_PERCENT


def _split_pairs(pairs: Pairs, unseen: set[str]) -> tuple[Pairs, Pairs]:
    """An accepted pair goes with its organization, and a rejected one by its first name."""
    training, held_out = [], []
    for a, b, label in pairs:
        if (a in unseen or b in unseen) if label > 0.5 else _is_held_out(a):
            held_out.append((a, b, label))
        else:
            training.append((a, b, label))
    return training, held_out


def _pair_counts(matcher: Matcher, pairs: Pairs) -> Counts:
    probabilities = matcher.probabilities(*_columns(pairs)).to_pylist()
    found = {(a, b) for (a, b, _), probability in zip(pairs, probabilities, strict=True) if probability > 0.5}
    return compare(found, {(a, b) for a, b, label in pairs if label > 0.5}, len(pairs))


def _columns(pairs: Pairs) -> tuple[pa.Array, pa.Array]:
    return pa.array([a for a, _, _ in pairs], pa.string()), pa.array([b for _, b, _ in pairs], pa.string())
