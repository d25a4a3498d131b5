"""The papers' batches and loss (supplement, A.I.1.5 and eq. 7)."""

import numpy as np
import torch
from torch import Tensor, nn

from linkorgs_db.papers.alias_pairs import AliasPairs
from linkorgs_db.papers.distance_to_probability import normalized_distance
from linkorgs_db.papers.transformer import NameNetwork


def kl_divergence(target: Tensor, log_odds: Tensor) -> Tensor:
    """KL(target ‖ model) of each pair: the cross-entropy, less the target's own entropy."""
    cross_entropy = nn.functional.binary_cross_entropy_with_logits(log_odds, target, reduction="none")
    return cross_entropy + torch.xlogy(target, target) + torch.xlogy(1 - target, 1 - target)


def balanced_batch(similarity: Tensor, target: Tensor, random: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Choose 2n pairs among 2n names, where name i matches name n + i. Returns both ends' rows.

    Half are matches and half are not. Half of each are random, and half are the model's worst.
    """
    count = len(target) // 2
    half = count // 2
    rows = torch.arange(count, device=target.device)
    farthest = torch.argsort(similarity[rows, rows + count], stable=True)[:half]
    matches = torch.cat([rows[half:], farthest])

    is_match = target[:count] > 0
    noise = torch.from_numpy(random.random((count - half, 2 * count), np.float32)).to(target.device)
    appeal = torch.cat([similarity[:half], noise]).masked_fill(is_match, -torch.inf)
    return torch.cat([matches, rows]), torch.cat([matches + count, appeal.argmax(dim=1)])


def batch_loss(network: NameNetwork, pairs: AliasPairs, matches: int, random: np.random.Generator) -> Tensor:
    rows = np.concatenate(pairs.draw(matches, random))
    vectors = network([pairs.aliases[row] for row in rows])
    target = torch.from_numpy(pairs.same_organization(rows)).clamp(max=1).to(vectors.device)
    first, second = balanced_batch(vectors.detach() @ vectors.detach().T, target, random)
    distance = normalized_distance(vectors.index_select(0, first), vectors.index_select(0, second))
    return kl_divergence(target[first, second], network.probability.log_odds(distance)).mean()
