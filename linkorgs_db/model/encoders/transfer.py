"""The `transfer` encoder: any sentence-transformers model, by name or folder."""

from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.encoders.base import Encoder, Vectors, content_identity

LONGEST_ACRONYM = 4


class TransferEncoder(Encoder):
    """The weights stay where they are; a model folder keeps their name and a digest of them."""

    def __init__(self, pretrained: str) -> None:
        self.pretrained = str(Path(pretrained).resolve()) if Path(pretrained).is_dir() else pretrained
        logging.disable_progress_bar()
        try:
            self.model = SentenceTransformer(self.pretrained)
        except Exception as error:  # The hub, the tokenizer and the weights' reader each have their own.
            cause = str(error).strip().partition("\n")[0]
            raise LinkOrgsError(f"cannot load the pretrained model {pretrained!r}: {cause}") from error
        self.dimensions = self._encode_chunk(["a"]).shape[1]
        weights = (tensor for _, tensor in sorted(self.model.state_dict().items()))
        self.identity = content_identity("transfer", map(_raw_bytes, weights))

    def _encode_chunk(self, names: list[str]) -> Vectors:
        vectors: Vectors = self.model.encode(
            list(map(_as_in_prose, names)), batch_size=64, show_progress_bar=False
        )
        return vectors

    def settings(self) -> dict[str, Any]:
        return {"kind": "transfer", "pretrained": self.pretrained}


def _as_in_prose(name: str) -> str:
    """Ledgers and registers use capitals, which a model trained on prose cuts into meaningless pieces."""
    return name.title() if name.isupper() and len(name) > LONGEST_ACRONYM else name


def _raw_bytes(tensor: torch.Tensor) -> bytes:
    return tensor.cpu().reshape(-1).view(torch.uint8).numpy().tobytes()
