"""Joins made from groups of aliases, on which a model is calibrated or scored."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from linkorgs_db import bundled
from linkorgs_db.evaluation.metrics import Counts
from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.files import Model
from linkorgs_db.options import JoinOptions
from linkorgs_db.training.tasks import JoinTask

MAX_ORGANIZATIONS = 2500
MAX_ALIASES = 4
PARTNERED_SHARE = 0.8


@dataclass(frozen=True)
class Trained:
    model: Model
    scores: dict[str, tuple[Counts, Counts]]
    """Before and after, for each trial that the data allows."""


def empty_directory(name: str) -> pa.Table:
    """The directory holds a trial's answers, so a trial runs without it."""
    return bundled.read_table(name).slice(0, 0)


def alias_join(groups: Iterable[list[str]], seed: int) -> JoinTask:
    """Each organization's aliases against one of its names. A fifth of the organizations lack theirs."""
    rng = random.Random(seed)
    drawn = [rng.sample(names, min(len(names), 1 + MAX_ALIASES)) for names in sorted(groups)]
    rng.shuffle(drawn)
    # Organizations with one name come last: they only stand in the way.
    drawn = sorted(drawn, key=lambda names: len(names) < 2)[:MAX_ORGANIZATIONS]
    right = {names[0] for names in drawn if rng.random() < PARTNERED_SHARE}
    # One body may stand in two groups, so a name that is on both sides cannot be labelled.
    folded = {name.casefold() for name in right}
    pairs = {(alias, names[0]) for names in drawn for alias in names[1:] if alias.casefold() not in folded}
    truth = {(alias, name) for alias, name in pairs if name in right}
    return JoinTask("aliases", sorted({alias for alias, _ in pairs}), sorted(right), truth)


def sides(task: JoinTask) -> tuple[pa.Table, pa.Table]:
    left, right = (pa.table({"name": pa.array(names, pa.string())}) for names in (task.left, task.right))
    return left, right


def join_counts(matcher: Matcher, task: JoinTask) -> Counts:
    links = matcher.join(*sides(task), JoinOptions())
    found = set(zip(links["left_name"].to_pylist(), links["right_name"].to_pylist(), strict=True))
    return compare(found, task.truth, len(task.left) * len(task.right))


def compare(found: set[tuple[str, str]], truth: set[tuple[str, str]], possible: int) -> Counts:
    return Counts(len(found & truth), len(found - truth), len(truth - found), possible - len(found | truth))
