"""Saves and resumes a training run, without pickles."""

from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.writing import atomic_output


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str
    """A digest of the data and settings; another run's checkpoint is refused."""
    network: torch.nn.Module
    optimizer: torch.optim.Optimizer

    def save(self, step: int) -> None:
        tensors = {f"network/{name}": tensor for name, tensor in self.network.state_dict().items()}
        for parameter, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{parameter}/{name}": tensor for name, tensor in state.items()}
        with atomic_output(self.path) as draft:
            draft.write_bytes(safetensors.torch.save(tensors, {"run": self.run, "step": str(step)}))

    def resume(self) -> int:
        """Restore the network and the optimizer, and return the number of steps already taken."""
        if not self.path.exists():
            return 0
        try:
            with safetensors.safe_open(self.path, "pt") as saved:
                metadata = saved.metadata() or {}
        except safetensors.SafetensorError as error:
            raise LinkOrgsError(f"{self.path} is not a checkpoint: {error}") from error
        if metadata.get("run") != self.run:
            raise LinkOrgsError(
                f"{self.path} is from a run with other data or settings; remove it or name another checkpoint"
            )
        weights = {}
        optimizer = self.optimizer.state_dict()
        for key, tensor in safetensors.torch.load(self.path.read_bytes()).items():
            match key.split("/"):
                case ["network", name]:
                    weights[name] = tensor
                case ["optimizer", parameter, name]:
                    optimizer["state"].setdefault(int(parameter), {})[name] = tensor
        self.network.load_state_dict(weights)
        self.optimizer.load_state_dict(optimizer)
        return int(metadata["step"])
