"""The papers' transformer as an encoder."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Self

import safetensors.torch
import torch

from linkorgs_db.model.encoders.base import Encoder, Vectors, content_identity
from linkorgs_db.papers.transformer import NameNetwork, Shape

WEIGHTS_FILE = "encoder.safetensors"


def default_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class TransformerEncoder(Encoder):
    def __init__(self, network: NameNetwork) -> None:
        self.network = network
        self.dimensions = network.shape.dimensions
        self.identity = content_identity("transformer", self.files().values())

    @classmethod
    def restore(cls, shape: Mapping[str, int], weights: bytes) -> Self:
        network = NameNetwork(Shape(**shape))
        network.load_state_dict(safetensors.torch.load(weights))
        return cls(network.to(default_device()).eval())

    def _encode_chunk(self, names: list[str]) -> Vectors:
        with torch.inference_mode():
            vectors: Vectors = self.network(names).cpu().numpy()
        return vectors

    def settings(self) -> dict[str, Any]:
        distance_map = {
            name: round(value.item(), 4) for name, value in self.network.probability.named_parameters()
        }
        return {"kind": "transformer", "shape": asdict(self.network.shape), "distance_map": distance_map}

    def files(self) -> dict[str, bytes]:
        return {WEIGHTS_FILE: safetensors.torch.save(self.network.state_dict())}
