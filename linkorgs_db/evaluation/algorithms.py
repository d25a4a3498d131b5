"""One set of options for each algorithm in a comparison."""

from typing import Any

from linkorgs_db.options import OPTIONS, JoinOptions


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
    return {
        name for name, option in OPTIONS.items() if option.algorithms and algorithm not in option.algorithms
    }
