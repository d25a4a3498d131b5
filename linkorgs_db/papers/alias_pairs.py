"""Pairs of aliases, and the probability that they name one organization (supplement, eq. 5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Rows = NDArray[np.int64]

NEIGHBOURS = 4


@dataclass(frozen=True)
class AliasPairs:
    aliases: list[str]
    """In alphabetical order."""
    url_given_alias: sparse.csr_array
    members: sparse.csr_array
    """One row per organization that has several aliases, in the order of its first alias."""

    @classmethod
    def from_counts(cls, counts: Sequence[tuple[str, str, float]]) -> Self:
        aliases = sorted({alias for alias, _, _ in counts})
        urls = sorted({url for _, url, _ in counts})
        alias_row = {alias: row for row, alias in enumerate(aliases)}
        url_column = {url: column for column, url in enumerate(urls)}
        cells = [alias_row[alias] for alias, _, _ in counts], [url_column[url] for _, url, _ in counts]
        matrix = sparse.csr_array(([count for _, _, count in counts], cells), (len(aliases), len(urls)))
        by_url = sparse.csr_array(matrix.T)
        several = np.flatnonzero(np.diff(by_url.indptr) > 1)
        members = by_url[several[np.argsort(by_url.indices[by_url.indptr[several]], kind="stable")]]
        return cls(aliases, sparse.csr_array(matrix / matrix.sum(axis=1)[:, None]), members)

    @property
    def organizations(self) -> int:
        return int(self.members.shape[0])

    def same_organization(self, rows: Rows) -> NDArray[np.float32]:
        """Eq. 5 for every pair of `rows`: P(a ~ b) = Σ_u P(u|a) P(u|b)."""
        shares = self.url_given_alias[rows]
        return np.asarray((shares @ shares.T).toarray(), np.float32)

    def draw(self, count: int, random: np.random.Generator) -> tuple[Rows, Rows]:
        """Two different aliases of each of `count` organizations.

        They come in alphabetical runs, so that a draw holds look-alikes to be mined as non-matches.
        """
        starts = random.integers(self.organizations, size=-(-count // NEIGHBOURS))
        runs = (starts[:, None] + np.arange(NEIGHBOURS)).ravel()[:count]
        return self.two_aliases_of(runs % self.organizations, random)

    def two_aliases_of(self, organizations: Rows, random: np.random.Generator) -> tuple[Rows, Rows]:
        offsets = self.members.indptr[organizations]
        sizes = self.members.indptr[organizations + 1] - offsets
        first = random.integers(sizes)
        second = (first + random.integers(1, sizes)) % sizes
        return self.members.indices[offsets + first], self.members.indices[offsets + second]
