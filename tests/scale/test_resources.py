"""Threads, batches and a memory limit change how the embedded engine works, and never what it answers."""

import pyarrow as pa
import pytest
from threadpoolctl import threadpool_info

from linkorgs_db.engines.workspace import Workspace
from linkorgs_db.matcher import combined
from linkorgs_db.options import JoinOptions


@pytest.fixture(scope="module")
def sides(skewed):
    """Many near ties, which an unstable choice would break differently."""
    parts = skewed.common_words(400), skewed.one_suffix(400)
    return [pa.table({"name": first + second}) for first, second in zip(*parts, strict=True)]


@pytest.mark.parametrize("keep", ["best", "one-to-one", "all"])
def test_links_do_not_depend_on_threads_batches_or_row_order(new_matcher, sides, keep, monkeypatch):
    options = JoinOptions(keep=keep, min_confidence=0.01)
    expected = new_matcher(threads=1).join(*sides, options).to_pylist()
    assert len(expected) > 400

    monkeypatch.setattr(combined, "BATCH_PAIRS", 1800)
    monkeypatch.setattr(combined, "BATCH_PAIRS_KEEPING_ALL", 15_000)
    reordered = [side.sort_by([("name", "descending")]) for side in sides]
    assert new_matcher(threads=4).join(*reordered, options).to_pylist() == expected


@pytest.mark.parametrize("threads", [1, 3])
def test_the_threads_option_reaches_the_engine(cli, monkeypatch, tmp_path, threads):
    seen, run = set(), Workspace.run

    def watched(workspace, template, **values):
        seen.update(workspace.connection.sql("SELECT current_setting('threads')").fetchall()[0])
        seen.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return run(workspace, template, **values)

    monkeypatch.setattr(Workspace, "run", watched)
    file = tmp_path / "names.csv"
    file.write_text("name\nAcme Widgets\nGlobex\n")
    assert cli("match", file, file, "--threads", threads).code == 0
    assert seen == {threads}


@pytest.fixture(scope="module")
def large_sides(skewed):
    names = [f"{word} Mining and Trading Company" for word in skewed.invented_words(125_000)]
    return pa.table({"name": [name.upper() for name in names[:2000]]}), pa.table({"name": names})


def test_a_join_spills_under_a_small_memory_limit(new_matcher, large_sides):
    matcher = new_matcher(threads=2, memory_limit="110MB")
    with matcher.workspace() as workspace:
        links = matcher.join(*large_sides, JoinOptions())
        assert len(workspace.execute("FROM duckdb_temporary_files()")) > 0
    assert links["left_name"].to_pylist() == [name.upper() for name in links["right_name"].to_pylist()]
    assert len(links) == len(large_sides[0])


def test_a_limit_too_small_to_spill_is_refused_in_one_line(cli, tmp_path):
    file = tmp_path / "names.csv"
    file.write_text("name\nAcme Widgets\nGlobex\n")
    assert "--memory-limit" in cli("match", file, file, "--memory-limit", "2MB").refusal()
