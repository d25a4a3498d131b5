import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest

from linkorgs_db.evaluation.algorithms import options_per_algorithm
from linkorgs_db.evaluation.curves import trace_curve
from linkorgs_db.evaluation.metrics import Counts
from linkorgs_db.evaluation.tasks import Task
from linkorgs_db.files.reading import read_table
from linkorgs_db.options import JoinOptions

A, B, C, D = "Zorblax Hydraulics", "Quintero Vineyards", "Wexmoor Puppet Theatre", "Oddny Fjord Salmon"
TABLES = ("evaluate", "tables/left.csv", "tables/right.csv", "--truth", "tables/truth.csv")
FILES = {
    "tables/left.csv": f"name\n{A} Inc\n{A} Inc\n{B}\n{C}\n",
    "tables/right.csv": f"name\n{A}\n{B}\n{D}\n",
    # One link is right, one is not in the truth, and one true pair cannot be found.
    "tables/truth.csv": f"left,right\n{A} Inc,{A} \n{A} Inc,{A}\n{C},{D}\n",
    "pairs/pairs.csv": f"left,right,match\n{A} Inc,{A},1\n{B},{B},no\n{C},{D},yes\n{A},{D},0\n{B},{D},0\n",
    "peers.csv": "peer,task,f1\nweak,tables,0.1\nstrong,tables,0.9\n",
}


@pytest.fixture(autouse=True)
def tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)


def rows(result):
    assert result.code == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def counts(row):
    return [int(row[name]) for name in ("tp", "fp", "fn", "tn")]


def test_scores_of_the_papers_cross_language_result():
    scores = Counts(tp=33, fp=5, fn=43, tn=0).as_row()
    assert [scores[name] for name in ("precision", "recall", "f1", "f2")] == [0.8684, 0.4342, 0.5789, 0.4825]
    assert Counts(tp=0, fp=0, fn=1, tn=0).precision is None


def test_tables_are_scored_over_distinct_pairs(cli):
    (row,) = rows(cli(*TABLES))
    assert (row["algorithm"], counts(row), row["f1"]) == ("combined", [1, 1, 1, 6], "0.5")


def test_labelled_pairs(cli):
    assert counts(rows(cli("evaluate", "--pairs", "pairs/pairs.csv"))[0]) == [1, 1, 1, 2]


def test_algorithms_are_compared_with_curves_and_a_plot(cli):
    result = cli(
        *TABLES, "--algorithm", "combined,fuzzy", "--max-distance", 0.5, "--curve", "c.csv", "--plot", "p.svg"
    )
    assert [counts(row) for row in rows(result)] == [[1, 1, 1, 6]] * 2
    curves = {(row["algorithm"], row["cut_on"]) for row in read_table("c.csv").to_pylist()}
    assert curves == {("combined", "confidence"), ("fuzzy", "distance")}
    assert "Share of true matches found" in Path("p.svg").read_text()


@pytest.mark.parametrize(
    ("algorithm", "flag"), [("combined", "--min-confidence"), ("fuzzy", "--max-distance")]
)
def test_the_threshold_for_a_precision_delivers_it(cli, algorithm, flag):
    (found,) = rows(cli(*TABLES, "--algorithm", algorithm, "--precision", 0.5))
    (applied,) = rows(cli(*TABLES, "--algorithm", algorithm, flag, found["threshold"]))
    assert (applied["precision"], applied["recall"]) == (
        found["threshold_precision"],
        found["threshold_recall"],
    )


def test_a_threshold_never_splits_a_tie():
    class Known(Task):
        truth, possible_pairs = {("a", "a"), ("b", "b")}, 9

        def predict(self, linker, options):
            return {("a", "a"): 0.9, ("b", "b"): 0.7, ("c", "a"): 0.7, ("c", "b"): 0.1}

    curve = trace_curve(Known(), None, JoinOptions())
    assert [(point.threshold, point.links) for point in curve.points] == [(0.9, 1), (0.7, 3), (0.1, 4)]
    assert [curve.best_with_precision(wanted).threshold for wanted in (0.9, 0.5)] == [0.9, 0.7]


def test_each_algorithm_gets_its_own_options():
    combined, fuzzy = options_per_algorithm({"algorithm": "combined, fuzzy", "min_confidence": 0.9, "q": 3})
    assert (combined.min_confidence, combined.q, fuzzy.min_confidence, fuzzy.q) == (0.9, None, None, 3)


def test_true_pairs_outside_the_inputs_are_reported(cli):
    Path("tables/truth.csv").write_text(f"left,right,match\n{B},{B},1\nAbsent,{A},1\n{A} Inc,{A},0\n")
    result = cli(*TABLES)
    assert counts(rows(result)[0])[:3] == [1, 1, 1]
    assert "not in the inputs" in result.err


@pytest.mark.parametrize(
    ("truth", "more", "message"),
    [
        (f"left,right\n{A},{A} Inc\n", "", "in that order"),
        ("a,b,c\nx,y,z\n", "", "needs columns 'left' and 'right'"),
        ("left,right,match\nx,y,perhaps\n", "", "line 2: 'perhaps'"),
        ("left,right\n", "", "no pairs"),
        ("left,right\n", "--curve tables/truth.csv", "also an input"),
        ("left,right\n", "--plot p.doc", ".png"),
        ("left,right\n", "--precision 95", "at most 1"),
    ],
)
def test_misuse_gets_one_line(cli, truth, more, message):
    Path("tables/truth.csv").write_text(truth)
    assert message in cli(*TABLES, *more.split()).refusal()


def test_the_benchmark_scores_every_task_in_a_folder():
    script = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"
    subprocess.run([sys.executable, script, ".", "-o", "scores.csv"], check=True, capture_output=True)
    scores = [(row["task"], row["f1"], row["best_peer"]) for row in read_table("scores.csv").to_pylist()]
    assert scores == [("pairs", "0.5", None), ("tables", "0.5", "strong"), ("mean of 1 tables", "0.5", None)]
