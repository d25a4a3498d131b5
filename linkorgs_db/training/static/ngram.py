"""Train the static n-gram encoder: a contrastive loss over batches of name pairs that belong together."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch.nn import functional

from linkorgs_db.engines.workspace import Workspace
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import Model
from linkorgs_db.progress import progress
from linkorgs_db.training.vocabulary.rules import no_directory

DIMENSIONS = 128
_BATCH = 1024
_SHARPNESS = 17.0
# Pairs that share a word travel in runs of this many, and so are one another's hard negatives.
_RUN = 4
# The spread of the stored whole numbers. Coarser ones compress better, and accuracy holds down to here.
_STORED_SPREAD = 7.0


@dataclass(frozen=True)
class _Examples:
    """Sparse counts, as the matching SQL cuts the names."""

    name_words: sparse.csr_array
    word_grams: sparse.csr_array
    name_pairs: sparse.csr_array
    pairs: NDArray[np.int32]

    def grams(self, names: NDArray[np.int32]) -> sparse.csr_array:
        return self.name_words[names] @ self.word_grams + self.name_pairs[names]


def train_new(model: Model, pairs: list[tuple[str, str]], *, size: int, epochs: int, seed: int = 0) -> Model:
    """`model` with a new vocabulary of `size` grams, whose rows start at random, scaled by rarity."""
    with _cut_into_grams(model, pairs) as workspace:
        vocabulary = workspace.run("training/vocabulary.sql", size=size).sort_by("gram")
        examples = _examples(workspace, vocabulary, pairs)
    rarity = np.log(2 * len(pairs) / vocabulary["uses"].to_numpy() + 1)
    rows = (
        np.random.default_rng(seed).normal(size=(len(vocabulary), DIMENSIONS))
        * (rarity / rarity.mean())[:, None]
    )
    vectors = _fit(rows.astype(np.float32), examples, epochs=epochs, rate=0.6, seed=seed)
    return model.replace(
        tables={"grams": vocabulary}, vectors=_stored(vectors * (_STORED_SPREAD / vectors.std()))
    )


def fine_tune(model: Model, pairs: list[tuple[str, str]], *, epochs: int = 5, seed: int = 0) -> Model:
    """`model` with its rows moved gently toward `pairs`. Their scale is kept, since the mix relies on it."""
    with _cut_into_grams(model, pairs) as workspace:
        examples = _examples(workspace, model.tables["grams"], pairs)
    rows = model.vectors.astype(np.float32) / _STORED_SPREAD
    return model.replace(
        vectors=_stored(_fit(rows, examples, epochs=epochs, rate=0.1, seed=seed) * _STORED_SPREAD)
    )


@contextmanager
def _cut_into_grams(model: Model, pairs: list[tuple[str, str]]) -> Iterator[Workspace]:
    with Matcher(model, no_directory).about(
        pa.array([name for pair in pairs for name in pair], pa.string())
    ) as workspace:
        workspace.run("training/grams.sql")
        yield workspace


def _examples(workspace: Workspace, vocabulary: pa.Table, pairs: list[tuple[str, str]]) -> _Examples:
    workspace.put(
        "vocabulary",
        pa.table({"gram": vocabulary["gram"], "gram_id": np.arange(len(vocabulary), dtype=np.int32)}),
    )
    names = workspace.fetch("SELECT name, core FROM numbered ORDER BY id")
    words = len(workspace.fetch("SELECT word_id FROM distinct_words"))

    def counts(query: str, shape: tuple[int, int]) -> sparse.csr_array:
        rows, columns = (column.to_numpy() for column in workspace.fetch(query).columns)
        return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)

    flat = pc.index_in(
        pa.array([name for pair in pairs for name in pair], pa.string()), names["name"].combine_chunks()
    )
    numbered = flat.to_numpy().reshape(-1, 2)
    cores = names["core"].combine_chunks().dictionary_encode().indices.to_numpy()[numbered]
    return _Examples(
        name_words=counts(
            "SELECT id, word_id FROM tokens JOIN distinct_words USING (word)", (len(names), words)
        ),
        word_grams=counts(
            "SELECT word_id, gram_id FROM word_grams JOIN vocabulary USING (gram)", (words, len(vocabulary))
        ),
        name_pairs=counts(
            "SELECT id, gram_id FROM pair_grams JOIN vocabulary USING (gram)", (len(names), len(vocabulary))
        ),
        # A pair that normalises to one name has nothing to teach.
        pairs=numbered[cores[:, 0] != cores[:, 1]],
    )


def _shuffled(examples: _Examples, rng: np.random.Generator) -> NDArray[np.int32]:
    """The pairs in a new order: runs that share a random word of theirs, unless that word names one body."""
    words, anchors = examples.name_words, examples.pairs[:, 0]
    starts, sizes = words.indptr[anchors], np.diff(words.indptr)[anchors]
    word = words.indices[np.minimum(starts + (rng.random(len(anchors)) * sizes).astype(int), words.nnz - 1)]
    is_common = np.bincount(word)[word] >= 20
    order = np.argsort(np.where(is_common, word, -1) + rng.random(len(word)))
    runs = rng.permutation(-(-len(order) // _RUN))
    return examples.pairs[order[np.argsort(np.repeat(runs, _RUN)[: len(order)], kind="stable")]]


def _fit(
    rows: NDArray[np.float32], examples: _Examples, *, epochs: int, rate: float, seed: int
) -> NDArray[np.float32]:
    table, squares = torch.from_numpy(rows), torch.zeros(len(rows))
    rng = np.random.default_rng(seed)
    with progress("Training the encoder", epochs * len(examples.pairs), "pairs") as advance:
        for _ in range(epochs):
            pairs = _shuffled(examples, rng)
            for start in range(0, len(pairs), _BATCH):
                batch = pairs[start : start + _BATCH]
                counts = examples.grams(batch.T.ravel())
                vectors = torch.from_numpy(counts @ rows).requires_grad_()
                _loss(*functional.normalize(vectors).chunk(2)).backward()
                assert vectors.grad is not None
                # Adagrad with one step size a row, on the rows that this batch touched.
                by_gram = counts.T.tocsr()
                touched = np.flatnonzero(np.diff(by_gram.indptr))
                gradient, touched_rows = (
                    torch.from_numpy(by_gram[touched] @ vectors.grad.numpy()),
                    torch.from_numpy(touched),
                )
                squares[touched_rows] += gradient.square().mean(1)
                gradient *= (-rate / (squares[touched_rows] + 1e-6).sqrt())[:, None]
                table.index_add_(0, touched_rows, gradient)
                advance(len(batch))
    return rows


def _loss(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    scores, truth = (first * _SHARPNESS) @ second.T, torch.arange(len(first))
    return functional.cross_entropy(scores, truth, reduction="sum") + functional.cross_entropy(
        scores.T, truth, reduction="sum"
    )


def _stored(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    return np.clip(np.rint(vectors), -127, 127).astype(np.int8)
