"""What a database knows about names, as training data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db import bundled
from linkorgs_db.databases import open_database
from linkorgs_db.engines.database import Database
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.training.corpus import names_by_url

Groups = dict[str, list[str]]
"""Each organization's names, under the key that decides whether it is held out."""


@dataclass(frozen=True)
class Labelled:
    aliases: pa.Table
    """(alias, url, organization, count, kind, is_own). The bundled sources are not the user's own."""
    pairs: list[tuple[str, str, float]]
    """Two names, and the probability that they are one organization."""

    @classmethod
    def read(cls, database: Database) -> Self:
        aliases = database.fetch(database.render("training/directory_aliases.sql"))
        return cls(aliases, database.execute(database.render("training/decided_pairs.sql")))

    @classmethod
    def bundled(cls) -> Self:
        with open_database(None) as database:
            database.execute("CREATE SCHEMA linkorgs")
            for name in ("sources", "aliases", "urls", "alias_urls", "cluster_urls"):
                database.connection.from_arrow(bundled.read_table(name)).create(f"linkorgs.{name}")
            return cls(database.fetch(database.render("training/directory_aliases.sql")), [])

    def bundled_groups(self) -> Groups:
        return names_by_url(self.aliases.filter(pc.invert(self.aliases["is_own"])))

    def own_groups(self) -> Groups:
        return names_by_url(self.aliases.filter(self.aliases["is_own"]))

    def accepted_groups(self) -> Groups:
        """Names that a chain of accepted pairs joins, under the first of them."""
        group_of: dict[str, set[str]] = {}
        for a, b, probability in self.pairs:
            if probability > 0.5:
                small, large = sorted((group_of.setdefault(name, {name}) for name in (a, b)), key=len)
                if small is not large:
                    large |= small
                    group_of.update(dict.fromkeys(small, large))
        distinct = {id(group): group for group in group_of.values()}
        return {names[0]: names for names in sorted(map(sorted, distinct.values()))}


def corpus_aliases(folder: Path) -> pa.Table:
    files = [str(file) for part in ("bundle", "training") for file in folder.glob(f"{part}/*.parquet")]
    if not files:
        raise LinkOrgsError(f"{folder} is not a corpus: it has no Parquet files in bundle/ or training/")
    with open_database(None) as database:
        return database.fetch(database.render("training/corpus_aliases.sql"), [files])
