"""Compile the vocabulary in lexicon/ into the rows and lists that sql/matching/normalize.sql reads."""

import csv
from pathlib import Path

import pyarrow as pa

from linkorgs_db.embedded.workspace import Workspace
from linkorgs_db.model.files import Model
from linkorgs_db.training.vocabulary.folds import fold_table

_FOLDER = Path(__file__).parent / "lexicon"
_LEGAL_MARKS = {"anywhere": "~", "end": "^", "edge": "%"}


def vocabulary(name: str) -> list[dict[str, str]]:
    with (_FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def no_directory(name: str) -> pa.Table:
    raise AssertionError(f"this step of training must not read the directory's {name}")


def model_with_rules() -> Model:
    """A model that can normalise names, and no more."""
    model = Model.empty().replace(tables={"folds": fold_table()})
    workspace = Workspace(model, no_directory)
    files = ("legal_forms", "stop_words", "abbreviations", "alias_markers", "placeholders", "generic_words")
    entries = [text for file in files for row in vocabulary(file) for text in row.values()]
    workspace.put("entries", pa.table({"name": entries}))
    cleaned = workspace.run("training/plain_words.sql").to_pylist()
    plain = {row["name"]: row["plain"] for row in cleaned}
    spaced = {row["name"]: row["spaced"] for row in cleaned}

    marked = {plain[row["word"]]: "_" + plain[row["word"]] for row in vocabulary("stop_words")}
    for row in vocabulary("legal_forms"):
        marked[plain[row["word"]]] = _LEGAL_MARKS[row["position"]] + plain[row["canonical"] or row["word"]]
    markers = sorted({plain[row["word"]] for row in vocabulary("alias_markers")}, key=_longest_first)
    marked |= dict.fromkeys(markers, "| =")
    expansions = {
        plain[row["word"]]: " ".join(marked.get(word, word) for word in plain[row["expansion"]].split())
        for row in vocabulary("abbreviations")
    }
    replacements = {word: text for word, text in (expansions | marked).items() if word and " " not in word}
    lexicon = sorted((word, text) for word, text in replacements.items() if word.isascii())
    generic = {plain[row["word"]] for row in vocabulary("generic_words")}
    rules = {
        "placeholders": sorted({spaced[row["name"]] for row in vocabulary("placeholders")} - {""}),
        "alias_phrases": [marker for marker in markers if " " in marker],
        "unspaced": [
            [word, replacements[word]]
            for word in sorted(replacements, key=_longest_first)
            if not word.isascii()
        ],
        "generic_words": sorted(word for word in generic if word.isascii()),
    }
    table = pa.table({"word": [word for word, _ in lexicon], "replacement": [text for _, text in lexicon]})
    return model.replace(settings={"rules": rules}, tables={"lexicon": table})


def _longest_first(word: str) -> tuple[int, str]:
    return -len(word), word
