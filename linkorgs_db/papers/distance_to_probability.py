"""The papers' distance-to-probability map (supplement, eq. 6 and A.I.1.4)."""

import math

import torch
from torch import Tensor, nn


def normalized_distance(first: Tensor, second: Tensor) -> Tensor:
    """d = ‖e₁ − e₂‖ / √dim, row by row."""
    distance: Tensor = torch.linalg.vector_norm(first - second, dim=-1)
    return distance / math.sqrt(first.shape[-1])


class DistanceToProbability(nn.Module):
    """p = sigmoid(β₀ + β₁d), with both coefficients learned beside the encoder."""

    def __init__(self) -> None:
        super().__init__()
        # Unrelated names start near d = √2, so even odds start below that.
        self.intercept = nn.Parameter(torch.tensor(8.0))
        self.slope = nn.Parameter(torch.tensor(-8.0))

    def log_odds(self, distance: Tensor) -> Tensor:
        return self.intercept + self.slope * distance

    def forward(self, distance: Tensor) -> Tensor:
        return torch.sigmoid(self.log_odds(distance))
