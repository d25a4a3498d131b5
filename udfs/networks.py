"""Evaluate the model's small networks: one hidden layer of rectified units."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


class Network:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        units = stored["units"]
        self._inputs = np.array([unit["inputs"] for unit in units]).T.copy()
        self._biases = np.array([unit["bias"] for unit in units])
        self._outputs = np.array([unit["output"] for unit in units])
        self._bias = stored["bias"]

    def log_odds(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        hidden = rows @ self._inputs
        hidden += self._biases
        log_odds: NDArray[np.float64] = np.maximum(hidden, 0, out=hidden) @ self._outputs + self._bias
        return log_odds


class Networks:
    def __init__(self, stored: Mapping[str, Mapping[str, Any]]) -> None:
        self._networks = {name: Network(network) for name, network in stored.items()}

    def evaluate(self, names: pa.ChunkedArray, inputs: pa.ChunkedArray) -> pa.Array:
        rows = inputs.combine_chunks().flatten().to_numpy().reshape(len(inputs), -1)
        return pa.array(self._networks[names[0].as_py()].log_odds(rows))
