"""`linkorgs_db.match` on DataFrames."""

import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import linkorgs_db
from linkorgs_db import LinkOrgsError
from linkorgs_db.tables import pairing

SCORES = ["probability", "confidence", "distance", "reason", "right_rows"]
ZORBLAX, QUINTERO, LONELY = "Zorblax Hydraulics", "Quintero Vineyards", "Wexmoor Puppet Theatre"
LEFT = {"id": [1, 2, 3, 4], "name": [f"{ZORBLAX} Inc", LONELY, None, f"{ZORBLAX} Inc"]}
RIGHT = {"id": [2**60 + 1, 20], "company": [ZORBLAX, QUINTERO]}


def ids(left, right, **options):
    result = linkorgs_db.match(pa.table(left), pa.table(right), **options).to_pydict()
    return list(zip(result["left_id"], result["right_id"], strict=True))


@pytest.mark.parametrize("right_kind", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
def test_the_result_is_of_the_left_kind_with_one_row_per_left_row(kind, right_kind):
    result = linkorgs_db.match(kind(LEFT), right_kind(RIGHT))
    assert type(result) is type(kind(LEFT))
    rows = pa.table(result).to_pydict()
    assert list(rows) == ["left_id", "left_name", "right_id", "right_company", *SCORES]
    assert rows["left_name"] == LEFT["name"]
    assert rows["right_id"] == [2**60 + 1, None, None, 2**60 + 1]
    assert rows["right_rows"] == [1, None, None, 1]


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("inner", [(1, 10), (4, 10)]),
        ("right", [(1, 10), (4, 10), (None, 20)]),
        ("outer", [(1, 10), (2, None), (3, None), (4, 10), (None, 20)]),
    ],
)
def test_how(how, expected):
    assert ids(LEFT, RIGHT | {"id": [10, 20]}, how=how) == expected


def test_blanks_and_placeholders_link_to_nothing():
    table = {"id": [1, 2, 3, 4], "name": [None, "", "  ", "N/A"]}
    assert ids(table, table, how="inner") == []


def test_right_rows_of_one_name_are_chosen_by_content_not_order():
    rows = [{"id": key, "name": ZORBLAX, "tags": [key]} for key in (3, 1, 2)]
    for seed in range(3):
        random.Random(seed).shuffle(rows)
        result = linkorgs_db.match(pa.table({"name": [ZORBLAX]}), pa.Table.from_pylist(rows))
        assert result.select(["right_id", "right_rows"]).to_pylist() == [{"right_id": 1, "right_rows": 3}]


def test_keep_all_gives_every_right_row_up_to_a_limit(monkeypatch):
    left, right = {"id": [1], "name": [ZORBLAX]}, {"id": [8, 7], "name": [ZORBLAX] * 2}
    assert ids(left, right, keep="all") == [(1, 7), (1, 8)]
    monkeypatch.setattr(pairing, "MAX_RESULT_ROWS", 1)
    with pytest.raises(LinkOrgsError, match="2 rows, over the limit"):
        ids(left, right, keep="all")


def test_the_chosen_row_agrees_with_the_block():
    left = pa.table({"name": [ZORBLAX] * 4, "land": [" de", "ÖSTERREICH", "US", None]})
    right = pa.table({"id": [1, 2, 3, 4], "name": [ZORBLAX] * 4, "land": [None, "FR", "DE", "österreich"]})
    blocks = {"left_block": "land", "right_block": "land"}
    result = linkorgs_db.match(left, right, **blocks).to_pydict()
    assert (result["right_id"], result["right_rows"]) == ([3, 4, 1, 1], [2, 2, 1, 4])
    assert linkorgs_db.match(left, right, keep="all", **blocks)["right_id"].to_pylist() == [
        1,
        3,
        1,
        4,
        1,
        1,
        2,
        3,
        4,
    ]


def test_the_chosen_row_has_the_same_website():
    left = {"id": [1, 2], "name": [ZORBLAX] * 2, "web": ["https://www.Zorblax.de/about", None]}
    right = {"id": [7, 8], "name": [ZORBLAX] * 2, "web": ["zorblax.com", "zorblax.de"]}
    assert ids(left, right, left_url="web", right_url="web") == [(1, 8), (2, 7)]


def test_pandas_oddities_survive():
    left = pd.DataFrame(
        {
            "name": pd.Categorical([ZORBLAX, float("nan"), ZORBLAX]),
            "probability": [{"a": 1}, 7, "x\ud800"],
            0: pd.period_range("2024-01", periods=3, freq="M"),
        },
        index=pd.Index(["b", "b", "a"], name="code"),
    )
    right = pd.DataFrame({"name": [ZORBLAX], "rows": [True]}, index=[99])
    result = linkorgs_db.match(left, right)
    pd.testing.assert_frame_equal(result.iloc[:, :4], left.reset_index().add_prefix("left_"))
    assert result["right_rows_2"].tolist() == [True, pd.NA, True]
    assert result["right_rows"].tolist() == [1, pd.NA, 1]


def test_a_numeric_name_column_and_a_series():
    result = linkorgs_db.match(pd.Series([1871.0, None]), pl.Series(["1871"]))
    assert result["right_name"].tolist()[0] == "1871"


def test_lazy_frames_and_arrow_views():
    right = pa.table({"name": pa.array([ZORBLAX] * 2, pa.string_view())})
    left = pl.LazyFrame({"name": [ZORBLAX], "id": [1]}, schema={"name": pl.Categorical, "id": pl.Int128})
    assert linkorgs_db.match(left, right)["right_rows"].to_list() == [2]
    assert linkorgs_db.match(right, left)["right_name"].to_pylist() == [ZORBLAX] * 2


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
def test_empty_tables(kind):
    empty = kind({"name": []})
    assert len(linkorgs_db.match(empty, kind(RIGHT))) == 0
    assert len(linkorgs_db.match(kind(LEFT), empty)) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"on": "firm"}, "no column 'firm'; its columns are 'id', 'name'"),
        ({"how": "cross"}, "how must be"),
        ({"threshold": 1}, "unknown option 'threshold'"),
        ({"left_block": "id"}, "must be given together"),
    ],
)
def test_misuse_is_one_clear_error(options, message):
    with pytest.raises(LinkOrgsError, match=message):
        ids(LEFT, RIGHT, **options)


def test_only_tables_are_taken():
    with pytest.raises(LinkOrgsError, match="pandas, Polars or Arrow"):
        linkorgs_db.match(["Acme"], pa.table(RIGHT))
