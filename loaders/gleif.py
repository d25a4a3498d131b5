"""GLEIF's golden copy of the legal entity identifiers, as CSV."""

from collections.abc import Iterator

import pyarrow as pa
from pyarrow import csv

from linkorgs_db.loaders.downloads import download_listed
from linkorgs_db.loaders.published import expecting, streams
from linkorgs_db.loaders.request import LoadRequest
from linkorgs_db.loaders.rows import Alias, tables

RELEASES = "https://goldencopy.gleif.org/api/v2/golden-copies/publishes"

OTHER_NAMES = [f"Entity.OtherEntityNames.OtherEntityName.{number}" for number in range(1, 6)]
TRANSLITERATIONS = [
    f"Entity.TransliteratedOtherEntityNames.TransliteratedOtherEntityName.{number}" for number in range(1, 6)
]
STATUS = "Registration.RegistrationStatus"
COLUMNS = ["LEI", "Entity.LegalName", "Entity.EntityCategory", STATUS, *TRANSLITERATIONS, *OTHER_NAMES]
COLUMNS += [f"{column}.type" for column in OTHER_NAMES]
KINDS = {"PREVIOUS_LEGAL_NAME": "former", "ALTERNATIVE_LANGUAGE_LEGAL_NAME": "translation"}


def licence(_: LoadRequest) -> str | None:
    return "CC0"


def read(request: LoadRequest) -> Iterator[pa.Table]:
    path = request.path or download_listed(
        "gleif.zip", RELEASES, "data", 0, "lei2", "full_file", "csv", "url"
    )
    wanted = csv.ConvertOptions(
        include_columns=COLUMNS,
        include_missing_columns=True,
        column_types=dict.fromkeys(COLUMNS, pa.string()),
    )
    with expecting("a GLEIF golden copy (its zip or CSV file)", path):
        for stream in streams(path, lambda members: [name for name in members if name.endswith(".csv")]):
            batches = csv.open_csv(
                stream, parse_options=csv.ParseOptions(newlines_in_values=True), convert_options=wanted
            )
            yield from tables(
                alias for batch in batches for row in batch.to_pylist() for alias in _aliases(row)
            )


def _aliases(entity: dict[str, str]) -> Iterator[Alias]:
    if entity["LEI"] is None:
        raise KeyError("LEI")
    # Sole proprietors are people. An annulled or duplicate LEI was issued in error, unlike a lapsed one.
    if entity["Entity.EntityCategory"] == "SOLE_PROPRIETOR" or entity[STATUS] in ("ANNULLED", "DUPLICATE"):
        return
    url = f"https://search.gleif.org/#/record/{entity['LEI']}"
    yield Alias(entity["Entity.LegalName"], url, "name")
    for column in OTHER_NAMES:
        if entity[column]:
            yield Alias(entity[column], url, KINDS.get(entity[f"{column}.type"], "alias"))
    yield from (Alias(entity[column], url, "translation") for column in TRANSLITERATIONS if entity[column])
