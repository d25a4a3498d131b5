"""Trains the papers' transformer."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.encoders.base import content_identity
from linkorgs_db.model.encoders.transformer import TransformerEncoder, default_device
from linkorgs_db.papers.adversarial import batch_loss
from linkorgs_db.papers.alias_pairs import AliasPairs
from linkorgs_db.papers.transformer import NameNetwork, Shape
from linkorgs_db.progress import progress, report
from linkorgs_db.training.transformer.checkpoint import Checkpoint
from linkorgs_db.training.transformer.split import split_by_organization

VALIDATION_ORGANIZATIONS = 2000
WARM_UP_SHARE = 0.03


@dataclass(frozen=True)
class Plan:
    steps: int = 2000
    matches_per_batch: int = 256
    learning_rate: float = 5e-4
    table_learning_rate: float = 1e-2
    checkpoint_every: int = 200
    seed: int = 0
    shape: Shape = field(default_factory=Shape)


@dataclass(frozen=True)
class Validation:
    loss: float
    top_one: float
    """How often an alias is nearer to its partner than to any other organization's alias."""

    def __str__(self) -> str:
        return f"KL {self.loss:.3f}, partner ranked first {self.top_one:.1%}"


def train_transformer(aliases: pa.Table, plan: Plan, checkpoint: Path | None = None) -> TransformerEncoder:
    """Train on (alias, url, count, kind). A resumed run ends with the weights of an unbroken one."""
    training, held_out = split_by_organization(aliases)
    if min(training.organizations, held_out.organizations) < 2:
        raise LinkOrgsError(
            f"{training.organizations + held_out.organizations} organizations with several aliases are too "
            "few to train and validate a transformer; load more aliases"
        )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(plan.seed)
        network = NameNetwork(plan.shape).to(default_device())
    optimizer = _optimizer(network, plan)
    saved = Checkpoint(checkpoint, _run_identity(training, plan), network, optimizer) if checkpoint else None
    done = saved.resume() if saved else 0
    report(f"Step {done} of {plan.steps}: held-out {validate(network, held_out, plan)}")
    with progress("Training", plan.steps - done, "steps") as advance:
        for step in range(done + 1, plan.steps + 1):
            for group in optimizer.param_groups:
                group["lr"] = group["peak_lr"] * _rate_share(step, plan.steps)
            optimizer.zero_grad()
            # Each step seeds its own generator, so a checkpoint needs no random state.
            random = np.random.default_rng([plan.seed, step])
            batch_loss(network, training, plan.matches_per_batch, random).backward()
            optimizer.step()
            advance(1)
            if step % plan.checkpoint_every == 0 or step == plan.steps:
                if saved:
                    saved.save(step)
                report(f"Step {step} of {plan.steps}: held-out {validate(network, held_out, plan)}")
    return TransformerEncoder(network.eval())


@torch.no_grad()
def validate(network: NameNetwork, held_out: AliasPairs, plan: Plan) -> Validation:
    random = np.random.default_rng(plan.seed)
    loss = batch_loss(network, held_out, plan.matches_per_batch, random)
    organizations = random.permutation(held_out.organizations)[:VALIDATION_ORGANIZATIONS]
    rows = np.concatenate(held_out.two_aliases_of(organizations, random))
    first, second = network([held_out.aliases[row] for row in rows]).chunk(2)
    nearest = (first @ second.T).argmax(dim=1).cpu().numpy()
    count = len(organizations)
    is_match = held_out.same_organization(rows)[np.arange(count), count + nearest] > 0
    return Validation(float(loss), float(is_match.mean()))


def _optimizer(network: NameNetwork, plan: Plan) -> torch.optim.Optimizer:
    # A table's row is seldom in a batch, and the map's coefficients are large: both need longer steps.
    fast = [network.contexts.weight, *network.probability.parameters()]
    rest = [parameter for parameter in network.parameters() if all(parameter is not own for own in fast)]
    groups = [
        {"params": fast, "peak_lr": plan.table_learning_rate},
        {"params": rest, "peak_lr": plan.learning_rate},
    ]
    return torch.optim.Adam(groups, fused=True)


def _rate_share(step: int, steps: int) -> float:
    """A linear warm-up, then a linear decay."""
    return min(step / max(WARM_UP_SHARE * steps, 1), 1 - (step - 1) / steps)


def _run_identity(training: AliasPairs, plan: Plan) -> str:
    shares = training.url_given_alias
    contents = repr((plan, training.aliases)).encode(), shares.data.tobytes(), shares.indices.tobytes()
    return content_identity("run", contents)
