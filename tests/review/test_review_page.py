"""The review page in a real browser."""

import pyarrow as pa
import pytest
from support.browser import chromium

from linkorgs_db.links.review.page import build_page

AWKWARD_NAMES = [
    "</script><script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\"> &amp; <!-- {{ title }}",
    '=SUM(A1), "quoted"\nsecond line',
    "'=already guarded \u2028 \u202e 株式会社 🙂",
    "__proto__",
]


def pair(left, right, confidence, rivals=(), block=None):
    evidence = {"probability": 0.7, "reason": "shared words"}
    return {
        **{"left_name": left, "right_name": right, "block": block, "confidence": confidence},
        **{
            "matched": confidence > 0.5,
            "rivals": [{"name": name, **evidence} for name in rivals],
            **evidence,
        },
    }


PAIRS = [
    pair("Summit Dental", "Summit Dental Supply", 0.51, ["Summit Dental Labs"], "us"),
    pair("Orion Freight", "Orion Air Freight", 0.6),
    pair("Cedar Farms", "Cedar Bank", 0.3),
    pair("Acme", "Acme Inc", 1.0),
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser, tmp_path):
    """Any error in the page, and any request but for the page itself, fails the test."""
    context, problems = browser.new_context(), []

    def open_one(pairs, title="vendors", before=""):
        path = tmp_path / f"{len(context.pages)}.html"
        path.write_text(build_page(title, pa.Table.from_pylist(pairs), (0.2, 0.9), 100).html, "utf-8")
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.add_init_script(before)
        page.goto(path.as_uri())
        return page

    yield open_one
    context.close()
    assert problems == []


def pressed(page):
    rows = page.locator(".candidate:has([aria-pressed=true])").all()
    return {
        row.locator(".name").text_content(): row.locator("[aria-pressed=true]").get_attribute("value")
        for row in rows
    }


def test_keyboard_and_mouse_decide_and_a_reload_keeps_it(open_page):
    page = open_page(PAIRS)
    assert sum(int(bar.get_attribute("data-pairs")) for bar in page.locator("svg g").all()) == len(PAIRS)
    assert page.locator("#save").is_disabled()
    for key in ["1", "r", "a", "u", "Control+a", "4"]:
        page.keyboard.press(key)
    assert pressed(page) == {"Summit Dental Labs": "accept", "Orion Air Freight": "reject"}
    page.locator(".card").nth(1).get_by_text("Reject").click()
    page.locator(".card").nth(2).get_by_text("Reject").click()
    page.reload()
    assert pressed(page) == {"Summit Dental Labs": "accept", "Cedar Bank": "reject"}
    assert page.text_content("#progress") == "2 of 3 decided"
    assert page.text_content(".current h2 .name") == "Orion Freight"
    assert pressed(open_page(PAIRS, title="customers")) == {}


def test_a_held_key_decides_one_pair(open_page):
    page = open_page(PAIRS)
    for _ in range(3):
        page.keyboard.down("a")
    assert len(pressed(page)) == 1


def test_without_storage_the_page_warns_and_works(open_page):
    page = open_page(PAIRS, before="Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.keyboard.type("ar")
    assert page.is_visible("#no-storage") and len(pressed(page)) == 2


def test_names_stay_text_from_the_page_to_the_database(open_page, cli, database, database_url, tmp_path):
    pairs = [pair(name, f"{name} Ltd", 0.5 + i / 100, block="=x") for i, name in enumerate(AWKWARD_NAMES)]
    page = open_page(pairs, title=AWKWARD_NAMES[0])
    assert page.locator("h2 .name").all_text_contents() == AWKWARD_NAMES
    assert page.title() == f"Review: {AWKWARD_NAMES[0]}"
    with page.expect_download() as download:
        page.keyboard.type("araras")
    saved = tmp_path / download.value.suggested_filename
    download.value.save_as(saved)
    assert '\n"=' not in saved.read_text("utf-8") and ',"=' not in saved.read_text("utf-8")
    result = cli("override", "import", saved, "--db", database_url)
    assert result.code == 0, result.err
    stored = database.execute("SELECT left_name, right_name, block, accepted FROM linkorgs.overrides")
    assert set(stored) == {(name, f"{name} Ltd", "=x", i % 2 == 0) for i, name in enumerate(AWKWARD_NAMES)}
