"""What the model knows of single words: how rare each is, how readily aliases drop it, and its English."""

import math
from collections import defaultdict

import pyarrow as pa

from linkorgs_db.embedded.workspace import Workspace
from linkorgs_db.training.corpus import Corpus
from linkorgs_db.training.vocabulary.rules import vocabulary
from linkorgs_db.training.vocabulary.translations import cores_of

_WORDS_KEPT = 110_000
# As in sql/matching/profile.sql and alignment.sql.
_UNSEEN_RARITY, _USUAL_DROPPABILITY = 140, 20
_KINDS = {"generic_words": 4, "places": 2, "contrasts": 3}
_PRIOR_SIGHTINGS = 5


def word_table(
    workspace: Workspace, corpus: Corpus, pairs: list[tuple[str, str]], translations: list[tuple[str, str]]
) -> pa.Table:
    # Legal names are mostly funds and shells, and aliases mostly public bodies, so each has half a say.
    shares: defaultdict[str, float] = defaultdict(float)
    aliases = [name for group in corpus.groups for name in group]
    for names in (corpus.legal_names, aliases):
        workspace.put("named", pa.table({"name": names}))
        workspace.run("embedded/forms.sql", source="named")
        for row in workspace.run("training/word_counts.sql").to_pylist():
            # One sighting is discounted: a word seen once must look like the unseen words that it stands for.
            shares[row["word"]] += (row["names"] - 1) / len(names) / 2
    workspace.put("alias_pairs", pa.table({"a": [a for a, _ in pairs], "b": [b for _, b in pairs]}))
    droppability = {
        row["word"]: round(
            (100 * row["dropped"] + _USUAL_DROPPABILITY * _PRIOR_SIGHTINGS) / (row["seen"] + _PRIOR_SIGHTINGS)
        )
        for row in workspace.run("training/droppability.sql").to_pylist()
    }
    kinds = {
        core: kind
        for file, kind in _KINDS.items()
        for core in cores_of(workspace, [row["word"] for row in vocabulary(file)]).values()
    }
    # Names are looked up by a word or by two Han characters, so a longer term goes under its first two.
    concepts: dict[str, str] = {}
    for word, english in sorted(translations, key=lambda pair: pair[0].count(" ") > 1):
        if not (word.isascii() and " " in word):
            concepts.setdefault("".join(word.split()[:2]), english)
    common = sorted(shares, key=lambda word: (-shares[word], word))[:_WORDS_KEPT]
    return pa.Table.from_pylist(
        [
            {
                "word": word,
                "rarity": min(round(-10 * math.log(shares[word] or 1e-9)), _UNSEEN_RARITY),
                "droppability": droppability.get(word, _USUAL_DROPPABILITY),
                "kind": kinds.get(word, 0),
                "concept": concepts.get(word),
            }
            for word in sorted({*common, *kinds, *concepts})
        ]
    )
