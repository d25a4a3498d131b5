"""The papers' network (supplement, A.I.1.3): characters to word vectors, then words to a CLS vector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from linkorgs_db.papers.distance_to_probability import DistanceToProbability
from linkorgs_db.papers.spelling import MAX_WORD_LENGTH, MAX_WORDS, words_of

PADDING = 0
LENGTH_STEP = 2


@dataclass(frozen=True)
class Shape:
    dimensions: int = 128
    heads: int = 4
    character_layers: int = 1
    word_layers: int = 2
    character_rows: int = 8191
    context_rows: int = 32749


class NameNetwork(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.characters = nn.Embedding(shape.character_rows, shape.dimensions)
        self.contexts = nn.Embedding(shape.context_rows, shape.dimensions)
        self.character_positions = nn.Embedding(MAX_WORD_LENGTH, shape.dimensions)
        self.character_transformer = _transformer(shape, shape.character_layers)
        self.cls = nn.Parameter(torch.zeros(1, shape.dimensions))
        self.word_positions = nn.Embedding(MAX_WORDS + 1, shape.dimensions)
        self.word_transformer = _transformer(shape, shape.word_layers)
        self.norm = nn.LayerNorm(shape.dimensions)
        self.projection = nn.Linear(shape.dimensions, shape.dimensions, bias=False)
        self.probability = DistanceToProbability()
        # Start as a bag of spellings, which already matches names fairly well.
        nn.init.normal_(self.contexts.weight, std=0.2)
        for table in (self.characters, self.character_positions, self.word_positions):
            nn.init.normal_(table.weight, std=0.02)
        nn.init.orthogonal_(self.projection.weight)

    def forward(self, names: Sequence[str]) -> Tensor:
        """One vector of length √dim per name."""
        spelled = [words_of(name) for name in names]
        vocabulary = sorted({word for words in spelled for word in words})
        word_vectors = self._by_length([list(map(ord, word)) for word in vocabulary], self._read_characters)
        # Row 0 is padding and row 1 the CLS token.
        table = torch.cat([torch.zeros_like(self.cls), self.cls, word_vectors])
        row_of = {word: row for row, word in enumerate(vocabulary, start=2)}
        sequences = [[1, *(row_of[word] for word in words)] for words in spelled]
        summaries = self._by_length(sequences, lambda rows: self._read_words(table, rows))
        return nn.functional.rms_norm(self.projection(self.norm(summaries)), [self.shape.dimensions])

    def _read_characters(self, code_points: Tensor) -> Tensor:
        # Each character also brings a row for itself between its neighbours. Positions alone could teach
        # spelling, but only over far more steps than a CPU can take.
        around = nn.functional.pad(code_points, (1, 1))
        context = (around[:, :-2] * 1_000_003 + code_points) * 999_983 + around[:, 2:]
        inputs = (
            self.characters(code_points % self.shape.character_rows)
            + self.contexts(context % self.shape.context_rows)
            + self.character_positions.weight[: code_points.shape[1]]
        )
        padding = code_points == PADDING
        outputs: Tensor = _attend(self.character_transformer, inputs, padding)
        present = (~padding).unsqueeze(-1)
        return (outputs * present).sum(dim=1) / present.sum(dim=1).sqrt()

    def _read_words(self, table: Tensor, rows: Tensor) -> Tensor:
        inputs = nn.functional.embedding(rows, table) + self.word_positions.weight[: rows.shape[1]]
        return _attend(self.word_transformer, inputs, rows == PADDING)[:, 0]

    def _by_length(self, sequences: list[list[int]], read: Callable[[Tensor], Tensor]) -> Tensor:
        """Read sequences in groups of like length, so that little work goes on padding."""
        groups: dict[int, list[int]] = {}
        for index, sequence in enumerate(sequences):
            groups.setdefault((len(sequence) - 1) // LENGTH_STEP, []).append(index)
        results = self.cls.new_zeros(len(sequences), self.shape.dimensions)
        for indices in groups.values():
            width = max(len(sequences[index]) for index in indices)
            padded = [sequences[index] + [PADDING] * (width - len(sequences[index])) for index in indices]
            results[indices] = read(torch.tensor(padded, device=self.cls.device))
        return results


def _transformer(shape: Shape, layers: int) -> nn.ModuleList:
    return nn.ModuleList(_layer(shape) for _ in range(layers))


def _layer(shape: Shape) -> nn.TransformerEncoderLayer:
    layer = nn.TransformerEncoderLayer(
        shape.dimensions, shape.heads, 2 * shape.dimensions, dropout=0.0, batch_first=True, norm_first=True
    )
    # Attention starts as a faithful average, and the feed-forward block as nothing.
    nn.init.orthogonal_(layer.self_attn.in_proj_weight[2 * shape.dimensions :])
    nn.init.orthogonal_(layer.self_attn.out_proj.weight, gain=0.3)
    nn.init.zeros_(layer.linear2.weight)
    nn.init.zeros_(layer.linear2.bias)
    return layer


def _attend(layers: nn.ModuleList, vectors: Tensor, padding: Tensor) -> Tensor:
    for layer in layers:
        vectors = layer(vectors, src_key_padding_mask=padding)
    return vectors
