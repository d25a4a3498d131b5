"""Fit the confidence formula, on joins with their match share as it is and with it lowered."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import expit

from linkorgs_db.engines.workspace import Workspace
from linkorgs_db.training.mixing.observations import Observed
from linkorgs_db.training.tasks import JoinTask
from linkorgs_db.udfs.networks import Network

# The share of right names left out, and that variant's weight.
_THINNINGS = {0.0: 1.0, 0.5: 0.4, 0.85: 0.1}


def fit_confidence(
    workspace: Workspace, network: Network, joins: list[tuple[Observed, float]], *, best_only: bool
) -> dict[str, float]:
    """Each term's weight, from joins that count as much as their own weights say."""
    tables, weights = [], []
    for observed, weight in joins:
        assert observed.scores is not None and isinstance(observed.task, JoinTask)
        scores = observed.scores.append_column(
            "evidence", pa.array(network.log_odds(observed.signals) + observed.context)
        )
        for share, variant_weight in _THINNINGS.items():
            workspace.put("first_scores", scores.filter(scores["right_id"].to_numpy() % 1000 >= 1000 * share))
            terms = workspace.run("training/confidence_terms.sql", left_count=len(observed.task.left))
            tables.append(terms.filter(terms["place"].to_numpy() == 1) if best_only else terms)
            weights.append(np.full(len(tables[-1]), weight * variant_weight / len(observed.task.left)))
    rows = pa.concat_tables(tables)
    names = rows.column_names[2:]
    inputs = np.column_stack([rows[name].cast(pa.float64()).to_numpy() for name in names])
    fitted = logistic_regression(inputs, rows["label"].to_numpy(), np.concatenate(weights))
    return dict(zip(names, fitted.round(4).tolist(), strict=True))


def logistic_regression(
    inputs: NDArray[np.float64], labels: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Newton's method, with a ridge just strong enough to settle terms that say the same thing."""
    weights, ridge = weights / weights.sum(), 2e-4 * np.eye(inputs.shape[1])
    fitted = np.zeros(inputs.shape[1])
    for _ in range(12):
        predicted = expit(inputs @ fitted)
        curvature = (inputs.T * (weights * predicted * (1 - predicted))) @ inputs + ridge
        fitted -= np.linalg.solve(curvature, inputs.T @ (weights * (predicted - labels)) + ridge @ fitted)
    return fitted
