"""Skewed tables cost a bounded amount of work for each name, and still give every exact twin."""

from itertools import product

import pyarrow as pa
import pytest

from linkorgs_db.embedded import combined
from linkorgs_db.options import JoinOptions

# The common keys are held by many more names than their budget, so an unbounded join would fail below.
ROWS = {"one_suffix": 800, "placeholders": 20_000, "few_names": 20_000, "common_words": 800}
MOST_POSTINGS_FOR_A_NAME, MOST_SCORES_FOR_A_NAME = 300, 12
WORK = """
    SELECT (SELECT max(postings) FROM (SELECT sum(names) AS postings FROM followed_keys GROUP BY id) AS read),
        (SELECT max(pairs) FROM (SELECT count(*) AS pairs FROM {scores} GROUP BY left_id) AS scored)
"""
LINKS = "SELECT left_name, right_name, confidence FROM linkorgs_join('lefts', 'name', 'rights', 'name'{})"


def store(database, left, right):
    for table, names in (("lefts", left), ("rights", right)):
        database.execute(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} (name text)")
        database.append(table, pa.table({"name": names}))


def links(database, options=""):
    return sorted(database.execute(LINKS.format(options)))


def work_on_postgres(database):
    sides = "linkorgs.read_side('lefts', 'name'), linkorgs.read_side('rights', 'name')"
    steps = database.value(f"SELECT linkorgs.scoring_steps({sides}, 'best', NULL, false)")
    database.execute("SET jit = off; SET enable_nestloop = off; SET enable_mergejoin = off")
    query = f"{steps} done AS (SELECT) {WORK.format(scores='scores')}"
    database.execute(f"PREPARE work (linkorgs.side, linkorgs.side, text[]) AS {query}")
    return database.execute(f"EXECUTE work ({sides}, NULL)")[0]


def work_on_duckdb(matcher, tables):
    with matcher.workspace() as workspace:
        sides = (pa.table({"name": names}) for names in tables)
        combined.score(workspace, *sides, JoinOptions(), searched=False)
        return [column[0].as_py() for column in workspace.execute(WORK.format(scores="all_scores")).columns]


@pytest.mark.parametrize("case", ROWS)
def test_work_is_bounded_and_every_twin_is_linked(database, engine, skewed, new_matcher, case):
    tables = getattr(skewed, case)(ROWS[case])
    store(database, *tables)

    found = [(left, right) for left, right, _ in links(database)]
    assert {left for left, right in found if left == right} == skewed.twins(tables)
    assert len(found) == len(dict(found))
    assert not any("N/A" in pair for pair in found)

    on_postgres = engine == "postgres"
    postings, scores = work_on_postgres(database) if on_postgres else work_on_duckdb(new_matcher(), tables)
    assert postings <= MOST_POSTINGS_FOR_A_NAME
    assert scores <= MOST_SCORES_FOR_A_NAME


@pytest.mark.parametrize("spellings", [300, 1500], ids=["past a word's budget", "past a core's budget"])
def test_a_twin_is_linked_among_other_spellings_of_its_name(database, spellings):
    cases = ["".join(letters) for letters in product(*zip("bramblegate", "BRAMBLEGATE", strict=True))]
    right = [f"{name} Ltd" for name in cases[:spellings]]
    left = right[:: spellings // 10]
    store(database, left, right)
    assert [link[:2] for link in links(database)] == [(name, name) for name in sorted(left)]


def test_tied_candidates_do_not_depend_on_row_order(database, skewed):
    left, right = skewed.common_words(200)
    store(database, left, right)
    expected = links(database, ", min_confidence => 0")
    store(database, sorted(left), right[::-1])
    assert links(database, ", min_confidence => 0") == expected
