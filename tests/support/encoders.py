"""Invented organizations, and tiny encoders of them."""

import random
import string
from pathlib import Path

import numpy as np
import pyarrow as pa

from linkorgs_db.model.encoders.given import GivenVectors

CYRILLIC = "бвгджзклмнпрстфхцчшаеиоу"


def invented_word(rng: random.Random, letters: str = string.ascii_lowercase) -> str:
    return "".join(rng.choices(letters, k=rng.randint(6, 9))).title()


def unlike_names(count: int, seed: int = 0) -> list[tuple[str, str]]:
    """Two names of each organization, with nothing in common that spelling could show."""
    rng = random.Random(seed)
    return [(invented_word(rng, CYRILLIC), f"{invented_word(rng)} Works") for _ in range(count)]


def knowing_vectors(pairs: list[tuple[str, str]], seed: int = 0) -> GivenVectors:
    """Vectors that know which names belong together."""
    rng = np.random.default_rng(seed)
    vectors = np.repeat(rng.normal(size=(len(pairs), 32)), 2, axis=0) + 0.2 * rng.normal(
        size=(2 * len(pairs), 32)
    )
    return GivenVectors([name for pair in pairs for name in pair], vectors.astype(np.float32))


def alias_table(groups: list[tuple[str, ...]]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {"alias": alias, "url": f"https://firm{number}.example.com", "count": 1, "kind": "name"}
            for number, group in enumerate(groups)
            for alias in group
        ]
    )


def tiny_pretrained(folder: Path, seed: int = 0) -> str:
    """A sentence-transformers model with random weights, which reads single letters."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_letters
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer(
        {token: number for number, token in enumerate(tokens)}, do_lower_case=False
    ).save_pretrained(folder)
    SentenceTransformer(str(folder)).save(str(folder), create_model_card=False)
    return str(folder)
