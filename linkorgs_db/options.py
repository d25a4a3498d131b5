"""A join's options, under the one name that SQL, Python and the command line share."""

from dataclasses import dataclass


@dataclass(frozen=True)
class JoinOptions:
    keep: str = "best"
    min_confidence: float | None = None
    match_share: float | None = None
    sources: tuple[str, ...] | None = None
    algorithm: str = "combined"
    measure: str | None = None
    q: int | None = None
    max_distance: float | None = None
    max_network_distance: float | None = None
    matches_per_name: float | None = None
