import pyarrow as pa
import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text, find_column, name_column
from linkorgs_db.files.values import parse_counts, parse_labels


def place(row):
    return f"line {row + 2}"


def test_columns_are_found_whatever_their_case_and_spacing():
    assert find_column(["id", "Company Name"], " company_name", "a.csv") == "Company Name"
    assert find_column(["NAME", "name"], "name", "a.csv") == "name"
    with pytest.raises(LinkOrgsError, match="a.csv has no column 'firm'; its columns are 'id', 'name'"):
        find_column(["id", "name"], "firm", "a.csv")


@pytest.mark.parametrize(
    ("row", "chosen"),
    [
        ({"anything": 7}, "anything"),
        ({"id": "007", "who": "Acme", "day": "2024-01-02"}, "who"),
        ({"city": "Oslo", "NAME": "Acme"}, "NAME"),
        ({"contact_name": "Ann", "CompanyName": "Acme"}, "CompanyName"),
        ({"vendor": "AB-1", "vendor_name": "Acme"}, "vendor_name"),
        ({"registrant name": "Acme", "first name": "Ann"}, "registrant name"),
        ({"id": 1, "name": 3}, "name"),
        ({"name": "Ann", "company": "Acme"}, None),
        ({"a": "Acme", "b": "Oslo"}, None),
    ],
)
def test_the_name_column_is_chosen_only_when_obvious(row, chosen):
    table = pa.Table.from_pylist([row])
    if chosen:
        assert name_column(table, None, "a.csv") == chosen
    else:
        with pytest.raises(LinkOrgsError, match="--on.*its columns are"):
            name_column(table, None, "a.csv")


def test_any_column_reads_as_text():
    assert as_text(pa.array([7.0, float("nan"), 0.5, 123456789012.0])).to_pylist() == [
        "7",
        None,
        "0.5",
        "123456789012",
    ]
    assert as_text(pa.array(["a", None, "a"]).dictionary_encode()).to_pylist() == ["a", None, "a"]
    assert as_text(pa.array([pa.MonthDayNano([0, 1, 10**10])])).to_pylist() == ["0 months 1 days 10 seconds"]
    assert as_text(pa.chunked_array([], pa.int8())).type == pa.string()


def test_counts():
    spellings = {"1,234": 1234, "1\xa0234": 1234, "1'234": 1234, "1.234.567": 1234567, "12,34,567": 1234567}
    spellings |= {" 12.0 ": 12, "1e3": 1000, "１２": 12, "0.125": 0.125, "1,234.5": 1234.5, " ": None}
    assert parse_counts(pa.array(list(spellings)), place).to_pylist() == list(spellings.values())
    assert parse_counts(pa.array([1.234, None]), place).to_pylist() == [1.234, None]


@pytest.mark.parametrize("count", ["1.234", "12,5", "-3", "many", "NaN", "inf", "1e999", "9" * 400, "0,123"])
def test_doubtful_counts_are_refused_by_line(count):
    with pytest.raises(LinkOrgsError, match="^line 13: "):
        parse_counts(pa.array(["1", count]), place, first_row=10)


def test_labels():
    assert parse_labels(pa.array(["1.00", " Yes", "REJECT", "", None]), place).to_pylist() == [
        True,
        True,
        False,
        None,
        None,
    ]
    assert parse_labels(pa.array([True, False]), place).to_pylist() == [True, False]
    with pytest.raises(LinkOrgsError, match="line 3: 'maybe'"):
        parse_labels(pa.array(["0", "maybe"]), place)
