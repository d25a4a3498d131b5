"""Fit the network that turns signals into log-odds."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

# Several small networks, averaged, vary less from one kind of table to the next than one large network.
MEMBERS, UNITS = 4, 12
_STEPS, _BATCH, _RATE, _DECAY = 1500, 1024, 0.01, 0.08


def fit_network(
    signals: NDArray[np.float64], labels: NDArray[np.float64], weights: NDArray[np.float64], seed: int = 0
) -> dict[str, Any]:
    """The stored form: the members side by side as one hidden layer, with the signals' scaling folded in."""
    generator = torch.Generator().manual_seed(seed)
    mean = np.average(signals, 0, weights)
    # A rare flag is not blown up to the size of a common one.
    scale = np.maximum(np.sqrt(np.average((signals - mean) ** 2, 0, weights)), 0.25)
    inputs, targets = (
        torch.tensor((signals - mean) / scale, dtype=torch.float32),
        torch.tensor(labels, dtype=torch.float32),
    )
    first = (torch.randn(signals.shape[1], MEMBERS * UNITS, generator=generator) * 0.1).requires_grad_()
    second = (torch.randn(MEMBERS, UNITS, generator=generator) * 0.2).requires_grad_()
    biases, bias = torch.zeros(MEMBERS * UNITS, requires_grad=True), torch.zeros(MEMBERS, requires_grad=True)
    optimizer = torch.optim.AdamW(
        [{"params": [first, second]}, {"params": [biases, bias], "weight_decay": 0}],
        _RATE,
        weight_decay=_DECAY,
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _STEPS)
    for rows in torch.multinomial(torch.tensor(weights), _STEPS * _BATCH, True, generator=generator).split(
        _BATCH
    ):
        hidden = torch.relu(inputs[rows] @ first + biases).view(-1, MEMBERS, UNITS)
        log_odds = (hidden * second).sum(2) + bias
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(
            log_odds, targets[rows, None].expand_as(log_odds)
        ).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    scaled = first.detach().double().numpy() / scale[:, None]
    offsets = biases.detach().double().numpy() - mean @ scaled
    outputs = second.detach().double().numpy().ravel() / MEMBERS
    units = [
        {
            "inputs": column.round(4).tolist(),
            "bias": round(float(offset), 4),
            "output": round(float(output), 4),
        }
        for column, offset, output in zip(scaled.T, offsets, outputs, strict=True)
    ]
    return {"bias": round(float(bias.detach().mean()), 4), "units": units}
