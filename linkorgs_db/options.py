"""A join's options, under the one name that SQL, Python and the command line share.

What they may be is data, `RULES`, from which Postgres's checks are rendered too (sql/papers/options.sql).
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, NamedTuple

from linkorgs_db.errors import LinkOrgsError

BY_STRING = ("fuzzy", "lookup", "markov", "bipartite")
BY_EMBEDDING = ("ml", "markov-ml", "bipartite-ml")
NETWORK = ("lookup", "markov", "bipartite", "markov-ml", "bipartite-ml")
PAPERS = BY_STRING + BY_EMBEDDING

GRAM_MEASURES = ("jaccard", "cosine", "qgram")
EDIT_MEASURES = ("lv", "osa", "dl", "lcs", "hamming", "jw", "winkler", "soundex")
DEFAULT_MEASURE, DEFAULT_Q = "jaccard", 2

CHOICES = {
    "keep": ("best", "all", "one-to-one"),
    "algorithm": ("combined", *PAPERS),
    "measure": GRAM_MEASURES + EDIT_MEASURES,
}
# Each with its inclusive bounds, and those in words.
RANGES = {
    "min_confidence": (0, 1, "a number from 0 to 1"),
    "match_share": (0, 1, "a number from 0 to 1"),
    "q": (1, 20, "a whole number from 1 to 20"),
    "max_distance": (0, sys.float_info.max, "a number, 0 or more"),
    "max_network_distance": (0, sys.float_info.max, "a number, 0 or more"),
    "matches_per_name": (1e-6, 1e6, "a number from 0.000001 to 1000000"),
}
TAKEN_BY = {
    "min_confidence": ("combined",),
    "match_share": ("combined",),
    "sources": ("combined", *NETWORK),
    "measure": BY_STRING,
    "q": BY_STRING,
    "max_distance": PAPERS,
    "max_network_distance": NETWORK,
    "matches_per_name": PAPERS,
}


class Rule(NamedTuple):
    """If `option` is given, `subject` must be unset, one of `choices`, or within `bounds`.

    The message has one %s, for the subject's value.
    """

    option: str
    subject: str
    message: str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None


def _listed(words: tuple[str, ...]) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} or {words[-1]}"


def _rules() -> Iterator[Rule]:
    for name, choices in CHOICES.items():
        yield Rule(name, name, f"{name} must be {_listed(choices)}, not '%s'", choices)
    for name, (lowest, highest, wanted) in RANGES.items():
        yield Rule(name, name, f"{name} must be {wanted}, not %s", bounds=(lowest, highest))
    for name, algorithms in TAKEN_BY.items():
        yield Rule(name, "algorithm", f"{name} needs algorithm {_listed(algorithms)}, not %s", algorithms)
    yield Rule("q", "measure", f"q needs measure {_listed(GRAM_MEASURES)}, not %s", GRAM_MEASURES)
    yield Rule(
        "matches_per_name",
        "max_distance",
        "matches_per_name chooses the cut-off, so it conflicts with max_distance %s",
    )


RULES = tuple(_rules())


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

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            object.__setattr__(
                self, field.name, field.default if value is None else _plain(field.name, value)
            )
        for rule in RULES:
            subject = getattr(self, rule.subject)
            if getattr(self, rule.option) is not None and subject is not None and not _allows(rule, subject):
                raise _refusal(rule.message, subject)


def _allows(rule: Rule, value: Any) -> bool:
    if rule.bounds is None:
        return value in rule.choices
    return isinstance(value, int | float) and rule.bounds[0] <= value <= rule.bounds[1]


def _plain(name: str, value: Any) -> Any:
    """The value as its field's own type, so that it is hashable and safe to write into SQL."""
    if name in CHOICES:
        return str(value)
    if name == "sources":
        names = (value,) if isinstance(value, str) else value
        if not isinstance(names, list | tuple) or not all(isinstance(one, str) for one in names):
            raise _refusal("sources must be a list of names, not %s", value)
        return tuple(names)
    if isinstance(value, bool) or not isinstance(value, Integral if name == "q" else Real):
        raise _refusal(f"{name} must be {RANGES[name][2]}, not %s", repr(value))
    return int(value) if isinstance(value, Integral) and name == "q" else float(value)


def _refusal(message: str, value: Any) -> LinkOrgsError:
    return LinkOrgsError(message % " ".join(str(value).split())[:60])
