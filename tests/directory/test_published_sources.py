"""The loaders, on invented rows in the published shapes, from disk and from a loopback server."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from zipfile import ZipFile

import pandas as pd
import pytest
import rdata

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.loaders import downloads, gleif, linkedin, nsi, pairs, ror, sec
from linkorgs_db.loaders.request import LoadRequest

ROR = {
    "id": "https://ror.org/01",
    "status": "active",
    "domains": [],
    "links": [
        {"type": "wikipedia", "value": "https://en.wikipedia.org/wiki/T"},
        {"type": "website", "value": "tarn.edu"},
    ],
    "names": [
        {"value": "Tarnwick University", "types": ["label", "ror_display"]},
        {"value": "TU", "types": ["acronym"]},
    ],
    "external_ids": [
        {"type": "wikidata", "all": ["Q7"], "preferred": None},
        {"type": "fundref", "all": ["1", "2"], "preferred": "2"},
        {"type": "isni", "all": ["0"], "preferred": "0"},
    ],
}
GLEIF = """LEI,Entity.LegalName,Entity.OtherEntityNames.OtherEntityName.1,Entity.OtherEntityNames.OtherEntityName.1.type,Entity.EntityCategory
001,"Orla, Ltd",NA,PREVIOUS_LEGAL_NAME,GENERAL
002,Jo Lee,,,SOLE_PROPRIETOR
"""  # noqa: E501
FILER = {
    "cik": "12",
    "entityType": "operating",
    "name": "Veldt Inc",
    "tickers": ["VLD"],
    "formerNames": [{"name": "Mollis"}],
}
NSI = {
    "brands/shop/bakery": {
        "items": [
            {
                "matchNames": ["pinwheels"],
                "tags": {"brand": "Pinwheel", "brand:ja": "風車", "brand:wikidata": "Q9"},
            }
        ]
    },
    "operators/amenity/school": {
        "items": [{"tags": {"operator": "Alder Trust", "name": "A School", "operator:wikidata": "Q8"}}]
    },
    "flags/man_made/flagpole": {"items": [{"tags": {"flag:name": "Orlavia", "flag:wikidata": "Q1"}}]},
}
WIKIDATA = {"Q9": {"officialWebsites": ["https://pinwheel.com"], "identities": {"linkedin": "pinwheel"}}}


def read(loader, path=None, **more):
    """Each row's values, without the blank ones."""
    tables = import_module(f"linkorgs_db.loaders.{loader}").read(LoadRequest(loader, path, **more))
    return {tuple(filter(None, row.values())) for table in tables for row in table.to_pylist()}


def save_rdata(path, name, **columns):
    with pd.option_context("mode.string_storage", "python"):  # The only strings that rdata writes.
        rdata.write_rda(
            path, {name: pd.DataFrame({title: pd.array(cells) for title, cells in columns.items()})}
        )


def zipped(path, members):
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.agents.append(self.headers["User-Agent"])
        if self.path == "/cut-off":
            self.send_response(200)
            self.send_header("Content-Length", "1000")
            self.end_headers()
            self.wfile.write(b"part")
        elif self.path == "/silent":
            self.server.finished.wait(5)
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves tmp_path, and stands in for every public address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.agents, server.finished, server.url = (
            [],
            threading.Event(),
            f"http://127.0.0.1:{server.server_port}",
        )
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for module, name, path in [
            (ror, "RELEASES", "/releases"),
            (gleif, "RELEASES", "/releases"),
            (sec, "ADDRESS", "/submissions.zip"),
            (nsi, "PACKAGE", ""),
            (linkedin, "REPOSITORY", ""),
            (pairs, "REPOSITORY", ""),
        ]:
            monkeypatch.setattr(module, name, server.url + path)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_ror(server, tmp_path):
    v2 = json.dumps([ROR, {**ROR, "id": "https://ror.org/02", "status": "withdrawn"}])
    dump = zipped(tmp_path / "ror.zip", {"v1-ror-data.json": "[{}]", "v1-ror-data_schema_v2.json": v2})
    listing = {"hits": {"hits": [{"files": [{"links": {"self": f"{server.url}/ror.zip"}}]}]}}
    (tmp_path / "releases").write_text(json.dumps(listing))
    assert (
        read("ror")
        == read("ror", dump)
        == {
            ("Tarnwick University", "https://ror.org/01", "name", "tarn.edu"),
            ("TU", "https://ror.org/01", "acronym", "tarn.edu"),
            ("https://ror.org/01", "https://www.wikidata.org/wiki/Q7"),
            ("https://ror.org/01", "https://doi.org/10.13039/2"),
        }
    )


def test_gleif(server, tmp_path):
    zipped(tmp_path / "lei.zip", {"golden-copy.csv": GLEIF})
    listing = {"data": [{"lei2": {"full_file": {"csv": {"url": f"{server.url}/lei.zip"}}}}]}
    (tmp_path / "releases").write_text(json.dumps(listing))
    url = "https://search.gleif.org/#/record/001"
    assert read("gleif") == {("Orla, Ltd", url, "name"), ("NA", url, "former")}


def test_sec(server, tmp_path):
    person = {**FILER, "cik": "13", "entityType": "other", "tickers": [], "sic": ""}
    members = {
        "CIK0000000012.json": FILER,
        "CIK0000000013.json": person,
        "CIK0000000012-submissions-001.json": {},
    }
    zipped(tmp_path / "submissions.zip", {name: json.dumps(content) for name, content in members.items()})
    url = "https://www.sec.gov/cgi-bin/browse-edgar?action=getcompany&CIK=0000000012"
    with pytest.raises(LinkOrgsError, match="--contact"):
        read("sec")
    assert read("sec", contact="jo@example.com") == {
        ("Veldt Inc", url, "name"),
        ("VLD", url, "ticker"),
        ("Mollis", url, "former"),
    }
    assert server.agents == ["linkorgs-db jo@example.com"]
    (tmp_path / "cik-lookup-data.txt").write_text("6:30 FUND, LTD.:0000000012:\n")
    assert read("sec", tmp_path / "cik-lookup-data.txt") == {("6:30 FUND, LTD.", url, "name")}


def test_nsi(server, tmp_path):
    for name, content in {nsi.INDEX: {"nsi": NSI}, nsi.DETAILS: {"wikidata": WIKIDATA}}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(json.dumps(content))
    url, website = "https://www.wikidata.org/wiki/Q9", "https://pinwheel.com"
    assert (
        read("nsi")
        == read("nsi", tmp_path)
        == read("nsi", tmp_path / nsi.INDEX)
        == {
            ("Pinwheel", url, "name", website),
            ("pinwheels", url, "alias", website),
            ("風車", url, "translation", website),
            (url, "https://www.linkedin.com/company/pinwheel"),
            ("Alder Trust", "https://www.wikidata.org/wiki/Q8", "name"),
        }
    )


def test_linkedin(server, tmp_path, capfd):
    raw = tmp_path / linkedin.FILES[None]
    save_rdata(raw, "my_data", a=["奎隆银行", "NA"], b=["linkedin.com/company/q"] * 2, c=[12.0, 1.0])
    assert read("linkedin") == {
        ("奎隆银行", "linkedin.com/company/q", 12),
        ("NA", "linkedin.com/company/q", 1),
    }
    assert "CC BY-NC-ND" in capfd.readouterr().err

    save_rdata(tmp_path / "d", "directory", alias_name=["Orla"], canonical_id=[100_000.0])
    for method in ("markov", "bipartite"):
        zipped(
            tmp_path / linkedin.FILES[method],
            {f"x/LinkIt_directory_{method}.Rdata": (tmp_path / "d").read_bytes()},
        )
    assert read("linkedin", directory="bipartite") == {("Orla", "urn:linkorgs:bipartite:100000")}
    with pytest.raises(LinkOrgsError, match="other than the published file"):
        read("linkedin", directory="markov")


def test_published_pairs_are_downloaded_once(server, tmp_path):
    for file, label in zip(pairs.FILES, (0.9, 0.1), strict=True):
        (tmp_path / file).write_text(f"name1,name2,matchProb,name1\nTern,Orla,{label},x\n")
    assert read("pairs") == read("pairs") == {("Tern", "Orla", 0.9), ("Tern", "Orla", 0.1)}
    assert len(server.agents) == 2


@pytest.mark.parametrize(
    ("path", "cause"), [("cut-off", "cut off"), ("absent", "404"), ("silent", "no answer")]
)
def test_a_failed_download_names_its_cause_and_is_not_cached(server, tmp_path, monkeypatch, path, cause):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.3 if path == "silent" else 30)
    with pytest.raises(LinkOrgsError, match=cause):
        downloads.download(f"{server.url}/{path}")
    assert not list((tmp_path / "cache").iterdir())


def test_offline(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(LinkOrgsError, match="offline"):
        read("ror")


@pytest.mark.parametrize("loader", ["ror", "gleif", "sec", "nsi", "linkedin"])
def test_a_wrong_or_missing_file_is_refused(loader, tmp_path):
    contents = {
        "a.json": b'[{"name": "v1"}]',
        "b.csv": b"a,b\n1,2\n",
        "c.zip": b"PK\x03\x04cut",
        "d": b"\x1f\x8b\xff\0",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    for name in [*contents, "missing"]:
        with pytest.raises(LinkOrgsError, match=name):
            read(loader, tmp_path / name)
