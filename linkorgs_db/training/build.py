"""Build a whole model from a corpus and labelled tasks."""

from pathlib import Path

import pooch

from linkorgs_db.model.files import Model
from linkorgs_db.progress import report
from linkorgs_db.training.corpus import Corpus
from linkorgs_db.training.mixing.mix import MixTrainer
from linkorgs_db.training.static.encoder import EPOCHS, train_encoder
from linkorgs_db.training.tasks import read_tasks
from linkorgs_db.training.vocabulary.distill import distilled_translations

# Below this lead over the next English word, most of the teacher's translations are only related words.
_TRUSTED_MARGIN = 0.055


def cache_folder() -> Path:
    """Where the teacher's vectors are kept, since they take minutes to compute."""
    return Path(pooch.os_cache("linkorgs-db")) / "distillation"


def build_model(
    corpus_folder: Path, tasks_folder: Path | None, cache: Path, *, epochs: int = EPOCHS, seed: int = 0
) -> Model:
    corpus = Corpus.read(corpus_folder)
    tasks = read_tasks(tasks_folder) if tasks_folder else []
    model = train_encoder(corpus, trusted_translations(corpus_folder, cache), epochs=epochs, seed=seed)
    report("Fitting the mix")
    return MixTrainer(model, corpus, tasks, seed).fit()


def trusted_translations(corpus_folder: Path, cache: Path) -> list[tuple[str, str]]:
    """The surest first."""
    rows = distilled_translations(corpus_folder, cache).sort_by(
        [("margin", "descending"), ("word", "ascending")]
    )
    return [
        (row["word"], row["english"])
        for row in rows.to_pylist()
        if row["rank"] == 1 and row["margin"] >= _TRUSTED_MARGIN
    ]
