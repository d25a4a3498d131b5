"""Table names, column names and options, as users write them."""

import pytest
from support.postgres_names import (
    CUSTOMERS,
    DOCUMENTED_SQL,
    LINKS,
    SUPPLIERS,
    create,
    create_both,
    joined,
    prepare,
    refusal,
)

from linkorgs_db.limits import MAX_NAME_LENGTH

JOIN = "SELECT * FROM linkorgs_join('customers', 'name', 'suppliers', 'name', {})"


def test_quoted_mixed_case_and_three_part_names(postgres):
    postgres.execute('CREATE SCHEMA "Sales.EU"')
    create(postgres, '"Sales.EU"."Vendor ""List"" 100%"', SUPPLIERS)
    create(postgres, '"MyCustomers"', CUSTOMERS)
    postgres.execute('ALTER TABLE "MyCustomers" RENAME name TO "Company Name"')
    right = postgres.value("SELECT current_database()") + '."Sales.EU"."Vendor ""List"" 100%"'
    assert prepare(postgres, right) == (4, 4, 0)
    assert joined(postgres, "MyCustomers", right, columns=("company name", '"name"')) == LINKS


def test_tables_named_like_steps_and_columns_of_other_types(postgres):
    postgres.execute("CREATE COLLATION blind (provider = libc, locale = 'POSIX')")
    postgres.execute("CREATE TEMP TABLE profiles (source varchar(30) COLLATE blind)")
    postgres.execute("INSERT INTO profiles VALUES ('1800'), (NULL)")
    postgres.execute("CREATE VIEW left_names AS SELECT 1800 AS name")
    assert joined(postgres, "left_names", "profiles", columns=("name", "source")) == [("1800", "1800")]
    assert postgres.value("SELECT linkorgs_match(source, source) FROM profiles LIMIT 1") > 0.5


def test_empty_tables(postgres):
    create(postgres, "nobody", [])
    assert prepare(postgres, "nobody") == (0, 0, 0)
    assert joined(postgres, "nobody", "nobody") == []
    assert postgres.execute("SELECT * FROM linkorgs_search('Acme', 'nobody', 'name')") == []


@pytest.mark.parametrize(
    "text",
    [
        "suppliers; DROP TABLE customers",
        "(SELECT 'x' AS name) AS t",
        "name || 'x'",
        'a"b',
        "",
        "a.b.c.d",
        None,
    ],
)
def test_sql_text_is_only_ever_a_name(postgres, text):
    create_both(postgres)
    for call in ("linkorgs_join('customers', 'name', $1, $2)", "linkorgs_prepare($1, $2)"):
        assert "has no table or view" in refusal(postgres, f"SELECT * FROM {call}", [text, "name"])
        assert "has no column" in refusal(postgres, f"SELECT * FROM {call}", ["suppliers", text])
    if text is not None:
        assert "has no column" in refusal(postgres, JOIN.format("left_url => $1, right_url => $1"), [text])
        assert "has no column" in refusal(postgres, "SELECT linkorgs_search('a', 'suppliers', $1)", [text])


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("keep => 'first'", "keep must be best, all or one-to-one, not 'first'"),
        ("min_confidence => 'NaN'", "min_confidence must be a number from 0 to 1"),
        ("measure => 'jaccard'", "measure needs algorithm"),
        ("left_block => 'name'", "must be given together"),
        ("algorithm => 'fuzzy', left_url => 'name', right_url => 'name'", "needs algorithm combined"),
    ],
)
def test_bad_options(postgres, option, message):
    create_both(postgres)
    assert message in refusal(postgres, JOIN.format(option))


@pytest.mark.parametrize(
    "call",
    [
        *[f"{function}(name)" for function in ("normalize", "embed", "resolve")],
        *[f"{function}('Acme', name)" for function in ("match", "explain")],
        "join('long', 'name', 'long', 'name')",
        "prepare('long', 'name')",
        "search('Acme', 'long', 'name')",
    ],
)
def test_names_over_the_limit(postgres, call):
    create(postgres, "long", ["é" * (MAX_NAME_LENGTH + 1)])
    assert "over the limit of 2,000 characters" in refusal(postgres, f"SELECT linkorgs_{call} FROM long")


def test_the_documented_examples_run(postgres):
    for block in DOCUMENTED_SQL:
        if not block.startswith("GRANT"):
            postgres.execute(block)
