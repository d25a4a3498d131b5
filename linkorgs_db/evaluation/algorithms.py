"""One set of options for each algorithm in a comparison."""

from typing import Any

from linkorgs_db.options import JoinOptions

_COMBINED_ONLY = {"min_confidence", "match_share"}
_STRING_DISTANCE = {"measure", "q"}
_NETWORK = {"max_network_distance"}
_CUT_OFFS = {"max_distance", "matches_per_name"}


def options_per_algorithm(given: dict[str, Any]) -> list[JoinOptions]:
    """`given["algorithm"]` is a list with commas. Each algorithm gets the options that apply to it."""
    algorithms = list(dict.fromkeys(name.strip() for name in given.get("algorithm", "combined").split(",")))
    # An option that none of them takes is passed on, to be refused as it would be by a join.
    unused = set.intersection(*map(_not_taken_by, algorithms))
    return [
        JoinOptions(
            **{name: value for name, value in given.items() if name not in _not_taken_by(algorithm) - unused}
            | {"algorithm": algorithm}
        )
        for algorithm in algorithms
    ]


def _not_taken_by(algorithm: str) -> set[str]:
    if algorithm == "combined":
        return _STRING_DISTANCE | _NETWORK | _CUT_OFFS
    by_embedding = _STRING_DISTANCE if algorithm.endswith("ml") else set()
    return _COMBINED_ONLY | by_embedding | (_NETWORK if algorithm in ("fuzzy", "ml") else set())
