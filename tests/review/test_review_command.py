"""What `linkorgs review` puts on its page."""

import json
import re
from pathlib import Path

import pytest

SEEDS = Path(__file__).parents[2] / "dbt" / "example" / "seeds"
FILES = [SEEDS / "invoices.csv", SEEDS / "companies.csv", "--left-on", "vendor", "--right-on", "name"]
EVERY_PAIR = ["--between", 0, 1]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cards(cli, *arguments):
    result = cli("review", *arguments)
    assert result.code == 0, result.err
    return json.loads(
        re.search(r'application/json">(.*?)</script>', Path("review.html").read_text("utf-8"))[1]
    )


def proposals(shown):
    return [(c["left_name"], c["candidates"][0]["name"], c["confidence"], c["matched"]) for c in shown]


def test_a_saved_link_and_its_tables_ask_the_same_questions(cli, database, database_url):
    database.execute(
        "CREATE TABLE a (name text); CREATE TABLE b (name text);"
        "INSERT INTO a VALUES ('Summit Dental'), ('Acme Widgets'), ('Blue Fenn Bakery'), ('N/A');"
        "INSERT INTO b VALUES ('Summit Dental Supply'), ('Summit Dental Labs'), "
        "('Acme Widgets Inc'), ('Blue Fenn Oil');"
        "INSERT INTO linkorgs.overrides (left_name, right_name, accepted) "
        "VALUES ('Acme Widgets', 'Acme Widgets Inc', true)"
    )
    db = ["--db", database_url]
    assert cli("link", "add", "ab", "a.name", "b.name", *db).code == 0
    saved, unsaved = cards(cli, "ab", *db, *EVERY_PAIR), cards(cli, "a", "b", *db, *EVERY_PAIR)
    assert proposals(saved) == proposals(unsaved)
    for shown in (saved, unsaved):
        names = {card["left_name"]: {one["name"] for one in card["candidates"]} for card in shown}
        assert names["Summit Dental"] == {"Summit Dental Supply", "Summit Dental Labs"}
        assert "Acme Widgets" not in names
    assert "its own columns" in cli("review", "ab", *db, "--keep", "all").refusal()
    assert "no saved link 'ba'" in cli("review", "ba", *db).refusal()


def test_the_most_doubtful_pairs_come_first(cli):
    everything = cards(cli, *FILES, *EVERY_PAIR)
    doubt = [abs(card["confidence"] - 0.5) for card in everything]
    assert doubt == sorted(doubt)
    assert cards(cli, *FILES, *EVERY_PAIR, "--limit", 3) == everything[:3]
    assert cards(cli, *FILES) == [card for card in everything if 0.2 <= card["confidence"] < 0.9]


def test_an_empty_side_gives_an_empty_page(cli):
    Path("empty.csv").write_text("name\n")
    assert cards(cli, "empty.csv", "empty.csv") == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["vendors"], "--db"),
        ([*FILES, "--between", 0.9, 0.2], "the lower first"),
        ([*FILES, "--between", "nan", 1], "the lower first"),
        ([*FILES, "--algorithm", "fuzzy"], "needs algorithm combined"),
        ([*FILES, "-o", "review.csv"], ".html"),
        ([*FILES, "--left-block", "country"], "together"),
    ],
)
def test_refusals(cli, arguments, words):
    assert words in cli("review", *arguments).refusal()


def test_someone_elses_file_is_not_replaced(cli):
    Path("review.html").write_text("mine")
    assert "-o" in cli("review", *FILES).refusal()
    assert Path("review.html").read_text() == "mine"
