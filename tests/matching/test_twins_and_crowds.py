"""Siblings and crowded keys never hide a name's own twin, or any answer at all."""

import random
from itertools import product

import pyarrow as pa
import pytest

from linkorgs_db import limits, templates
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.matcher.linker import Linker
from linkorgs_db.options import JoinOptions

FORMS = "GmbH AG SA BV NV Ltd LLC Inc SpA SRL AB AS Oy SAS PLC LLP".split()  # noqa: SIM905
SPELLINGS = [f"{''.join(letters)} Pumps" for letters in product(*zip("bramwell", "BRAMWELL", strict=True))][
    :197
]
STORES = [f"Quillmart Store #{number}" for number in range(1001, 1151)]


def pairs(links):
    return {link[:2] for link in links}


def test_a_twin_wins_among_its_legal_forms(join):
    right = [f"Nordvik Pumps {form}" for form in FORMS]
    assert pairs(join([name.upper() for name in right], right)) == {(name.upper(), name) for name in right}


def test_a_twin_wins_however_it_is_typed(join):
    draw = random.Random(3)
    right = [f"Halden International Manufacturing {form}" for form in FORMS]

    def retyped(name):
        *words, form = name.split()
        short = {"International": "Intl.", "Manufacturing": "Mfg"}
        words = [short.get(word, word) if draw.random() < 0.5 else word for word in words]
        dotted = ".".join(form) + "." if draw.random() < 0.5 else form
        return draw.choice([str.upper, str.lower])(" ".join(words) + draw.choice([" ", ", "]) + dotted)

    twins = {retyped(name): name for name in right * 3}
    assert pairs(join(list(twins), right)) == set(twins.items())


@pytest.mark.parametrize(
    ("name", "rivals"),
    [
        ("Alphabet", ["Alphabet Inc. (Class A)", "Alphabet Inc. (Class C)"]),
        ("Quellmar", ["Quellmar Corp Class A Common Stock", "Quellmar Corp Class B Common Stock"]),
    ],
)
def test_rivals_of_one_organization_do_not_cancel_out(join, name, rivals):
    [(_, linked, alone, _)] = join([name], rivals[:1])
    [(_, linked, together, _)] = join([name], rivals)
    assert linked in rivals
    assert together > alone - 0.05


@pytest.mark.parametrize(("name", "partners"), [("Bramwell Pumps", SPELLINGS), ("Quillmart", STORES)])
def test_keeping_all_keeps_all(join, name, partners):
    right = [*partners, "Oakum Press"]
    assert {link[1] for link in join([name], right, "keep => 'all'")} == set(partners)
    assert len(join([name], right)) == 1


def test_keeping_all_is_refused_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAIRS", 150)
    monkeypatch.setattr(templates, "_environment", templates._environment.__wrapped__)
    with pytest.raises(LinkOrgsError, match="keeping all links would compare more than the limit"):
        Linker().join(
            pa.table({"name": SPELLINGS[:1]}), pa.table({"name": SPELLINGS}), JoinOptions(keep="all")
        )


@pytest.mark.parametrize("client", ["postgres"])
@pytest.mark.parametrize("count", [101, 1100])
def test_a_search_answers_among_many_like_names(sql, count):
    sql.execute(f"CREATE TABLE stores AS SELECT 'Quillmart Store #' || generate_series(1, {count}) AS name")
    search = "SELECT count(*) FROM linkorgs_search('Quillmart Store', 'stores', 'name', 100)"
    assert sql.value(search) == 100
    sql.execute("SELECT linkorgs_prepare('stores', 'name')")
    assert sql.value(search) == 100
