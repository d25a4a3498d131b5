"""A join's options, under the one name that SQL, Python and the command line share.

`JoinOptions` is the table from which the checks, flags, SQL signatures and a saved link's digests come.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, NamedTuple

from linkorgs_db.errors import LinkOrgsError

BY_STRING = ("fuzzy", "lookup", "markov", "bipartite")
BY_EMBEDDING = ("ml", "markov-ml", "bipartite-ml")
NETWORK = ("lookup", "markov", "bipartite", "markov-ml", "bipartite-ml")
PAPERS = BY_STRING + BY_EMBEDDING
COMBINED = ("combined",)

GRAM_MEASURES = ("jaccard", "cosine", "qgram")
EDIT_MEASURES = ("lv", "osa", "dl", "lcs", "hamming", "jw", "winkler", "soundex")
DEFAULT_MEASURE, DEFAULT_Q = "jaccard", 2

SIDES = ("left", "right")
# What a column beside the names can hold. Each role is an option of either side.
ROLES = ("block", "url")


class Option(NamedTuple):
    sql_type: str
    help: str
    choices: tuple[str, ...] = ()
    # The least and the greatest value, and those in words.
    bounds: tuple[float, float, str] | None = None
    algorithms: tuple[str, ...] = ()
    # Whether a saved link can follow a change by ranking its stored scores again.
    ranks_only: bool = False
    groups_too: bool = False


def _option(sql_type: str, help: str, default: str | None = None, **traits: Any) -> Any:
    return field(default=default, metadata={"option": Option(sql_type, help, **traits)})


_SHARE = (0, 1, "a number from 0 to 1")
_DISTANCE = (0, sys.float_info.max, "a number, 0 or more")


@dataclass(frozen=True)
class JoinOptions:
    """In the order of the SQL signature, where callers may count on it: a new one goes last."""

    keep: str = _option(
        "text", "which of a name's links to keep", "best", choices=("best", "all", "one-to-one")
    )
    min_confidence: float | None = _option(
        "float8",
        "from 0 to 1 (default: the model's own)",
        bounds=_SHARE,
        algorithms=COMBINED,
        ranks_only=True,
        groups_too=True,
    )
    match_share: float | None = _option(
        "float8",
        "share of left names that have a match (default: estimated)",
        bounds=_SHARE,
        algorithms=COMBINED,
        ranks_only=True,
    )
    sources: tuple[str, ...] | None = _option(
        "text[]",
        "directory sources to use, or 'none' (default: all)",
        algorithms=COMBINED + NETWORK,
        groups_too=True,
    )
    algorithm: str = _option("text", "ours, or one of the papers'", "combined", choices=COMBINED + PAPERS)
    measure: str | None = _option(
        "text", "the string distance", choices=GRAM_MEASURES + EDIT_MEASURES, algorithms=BY_STRING
    )
    q: int | None = _option(
        "integer",
        "the length of a q-gram",
        bounds=(1, 20, "a whole number from 1 to 20"),
        algorithms=BY_STRING,
    )
    max_distance: float | None = _option(
        "float8", "cut-off between two names", bounds=_DISTANCE, algorithms=PAPERS
    )
    max_network_distance: float | None = _option(
        "float8", "cut-off between a name and the directory", bounds=_DISTANCE, algorithms=NETWORK
    )
    matches_per_name: float | None = _option(
        "float8",
        "choose the cut-off by average matches per name",
        bounds=(1e-6, 1e6, "a number from 0.000001 to 1000000"),
        algorithms=PAPERS,
    )
    left_block: str | None = _option("text", "a column, such as country, that must agree with the right one")
    right_block: str | None = _option("text", "letter case is ignored, and a blank agrees with everything")
    left_url: str | None = _option("text", "a website column, as evidence", algorithms=COMBINED)
    right_url: str | None = _option("text", "the right side's website column", algorithms=COMBINED)

    def __post_init__(self) -> None:
        for name, default in DEFAULTS.items():
            value = getattr(self, name)
            object.__setattr__(self, name, default if value is None else _plain(name, value))
        for rule in RULES:
            value = getattr(self, rule.subject)
            if getattr(self, rule.option) is not None and not rule.allows(value):
                raise _refusal(rule.message, value)

    def columns(self, side: str) -> dict[str, str]:
        """The columns that were given for one side, by role."""
        return {role: column for role in ROLES if (column := getattr(self, f"{side}_{role}")) is not None}


OPTIONS: dict[str, Option] = {part.name: part.metadata["option"] for part in fields(JoinOptions)}
DEFAULTS = {part.name: part.default for part in fields(JoinOptions)}
COLUMN_OPTIONS = [f"{side}_{role}" for role in ROLES for side in SIDES]
# The fields of the value `options` in SQL. The last two serve a refresh, a search and deduplication.
SQL_FIELDS = {name: option.sql_type for name, option in OPTIONS.items()} | {
    "searched": "boolean",
    "candidates": "integer",
}


class Rule(NamedTuple):
    """If `option` is given, `subject` must be given too, if `required`. Otherwise it must be unset, one of
    `choices`, or within `bounds`. A %s in the message stands for the subject's value.
    """

    option: str
    subject: str
    message: str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    required: bool = False

    def allows(self, value: Any) -> bool:
        if self.required or value is None:
            return not self.required or value is not None
        return value in self.choices if self.bounds is None else self.bounds[0] <= value <= self.bounds[1]


def _listed(words: tuple[str, ...]) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} or {words[-1]}"


def _rules() -> Iterator[Rule]:
    for name, option in OPTIONS.items():
        if option.choices:
            yield Rule(name, name, f"{name} must be {_listed(option.choices)}, not '%s'", option.choices)
        if option.bounds:
            yield Rule(name, name, f"{name} must be {option.bounds[2]}, not %s", bounds=option.bounds[:2])
    for role in ROLES:
        for side, other in (SIDES, SIDES[::-1]):
            message = f"left_{role} and right_{role} must be given together"
            yield Rule(f"{side}_{role}", f"{other}_{role}", message, required=True)
    for name, option in OPTIONS.items():
        if algorithms := option.algorithms:
            yield Rule(name, "algorithm", f"{name} needs algorithm {_listed(algorithms)}, not %s", algorithms)
    yield Rule("q", "measure", f"q needs measure {_listed(GRAM_MEASURES)}, not %s", GRAM_MEASURES)
    conflict = "matches_per_name chooses the cut-off, so it conflicts with max_distance %s"
    yield Rule("matches_per_name", "max_distance", conflict)


RULES = tuple(_rules())


def grouping_options(**given: Any) -> JoinOptions:
    """Deduplication is a join of a table with itself, so a role's column serves both sides."""
    columns = {
        f"{side}_{role}": column for role in ROLES for column in [given.pop(role, None)] for side in SIDES
    }
    return JoinOptions(keep="all", **given, **columns)


def _plain(name: str, value: Any) -> Any:
    """The value as its field's own type, so that it is hashable and safe to write into SQL."""
    option = OPTIONS[name]
    if option.sql_type == "text":
        return str(value)  # pandas allows any object as a column's label.
    if option.bounds is None:
        names = (value,) if isinstance(value, str) else value
        if not isinstance(names, list | tuple) or not all(isinstance(one, str) for one in names):
            raise _refusal(f"{name} must be a list of names, not %s", value)
        return tuple(names)
    is_whole = option.sql_type == "integer"
    if isinstance(value, bool) or not isinstance(value, Integral if is_whole else Real):
        raise _refusal(f"{name} must be {option.bounds[2]}, not %s", repr(value))
    return int(float(value)) if is_whole else float(value)


def _refusal(message: str, value: Any) -> LinkOrgsError:
    return LinkOrgsError(message.replace("%s", " ".join(str(value).split())[:60]))
