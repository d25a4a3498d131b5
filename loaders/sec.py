"""The SEC's filers: submissions as JSON (one file, a folder or the bulk zip), or cik-lookup-data.txt."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.loaders.downloads import download
from linkorgs_db.loaders.published import expecting, streams
from linkorgs_db.loaders.request import LoadRequest
from linkorgs_db.loaders.rows import Alias, tables
from linkorgs_db.progress import report

ADDRESS = "https://www.sec.gov/Archives/edgar/daily-index/bulkdata/submissions.zip"

# Files such as CIK0000000001-submissions-001.json only continue a list of filings.
FILER_FILE = re.compile(r"CIK\d+\.json$")
LOOKUP_LINE = re.compile(r"(.*):(\d{10}):\s*")


def licence(_: LoadRequest) -> str | None:
    return "US government data"


def read(request: LoadRequest) -> Iterator[pa.Table]:
    if request.path is None and not request.contact:
        raise LinkOrgsError(
            "the SEC asks who is downloading: add --contact EMAIL, or give the path of a local copy"
        )
    path = request.path or download(ADDRESS, contact=request.contact)
    with expecting("SEC submissions (JSON) or cik-lookup-data.txt", path):
        if path.suffix.lower() == ".txt":
            report("Note: cik-lookup-data.txt lists people as well as organizations.")
            yield from tables(_lookup_aliases(path))
        else:
            yield from tables(alias for filer in _filers(path) for alias in _aliases(filer))


def _filer_url(cik: object) -> str:
    # What is no CIK becomes zero, which is rejected as a malformed id.
    number = str(cik) if re.fullmatch("[0-9]{1,10}", str(cik)) else ""
    return f"https://www.sec.gov/cgi-bin/browse-edgar?action=getcompany&CIK={number.zfill(10)}"


def _filer_files(names: list[str]) -> list[str]:
    return [name for name in names if FILER_FILE.search(name)]


def _filers(path: Path) -> Iterator[dict[str, Any]]:
    files = map(Path, _filer_files([str(file) for file in path.iterdir()])) if path.is_dir() else [path]
    for file in files:
        yield from map(json.load, streams(file, _filer_files))


def _aliases(filer: dict[str, Any]) -> Iterator[Alias]:
    # People who report their shareholdings are of type "other", and so are foreign issuers.
    if filer["entityType"] == "other" and not (filer["tickers"] or filer.get("sic")):
        return
    url, website = _filer_url(filer["cik"]), filer.get("website") or None
    yield Alias(filer["name"], url, "name", website)
    yield from (Alias(ticker, url, "ticker", website) for ticker in filer["tickers"])
    yield from (Alias(former["name"], url, "former", website) for former in filer["formerNames"])


def _lookup_aliases(path: Path) -> Iterator[Alias]:
    with path.open(encoding="latin-1") as lines:
        for line in filter(str.strip, lines):
            found = LOOKUP_LINE.fullmatch(line)
            yield Alias(found[1], _filer_url(found[2]), "name") if found else Alias(line, "", "name")
