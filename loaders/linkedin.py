"""The LinkOrgs project's LinkedIn data: its raw counts, or either of its published directories.

Written from the code that reads these files; it has not met the files themselves.
"""

import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text
from linkorgs_db.loaders.downloads import download
from linkorgs_db.loaders.published import expecting, streams
from linkorgs_db.loaders.request import LoadRequest
from linkorgs_db.progress import report

LICENCE = "MIT on its data card, but CC BY-NC-ND 4.0 in its README"
# The branch that LinkOrgs itself reads. The hub takes a branch or a whole commit hash, but no short one.
REPOSITORY = "https://huggingface.co/datasets/cjerzak/LinkOrgs_PackageSupport/resolve/main"
FILES = {
    None: "linkedIn_rawData.Rdata",
    "markov": "directory_data_markov.zip",
    "bipartite": "directory_data_bipartite_thresh40.zip",
}
CHECKSUMS = {"directory_data_markov.zip": "a37c6f5240af6076efc91dc657c5b5b40bb95b86c386276fe7435f96df1f0b32"}
TERMS = f"Note: the LinkOrgs data is not part of this package. Its terms conflict: {LICENCE}."


def licence(_: LoadRequest) -> str | None:
    return LICENCE


def read(request: LoadRequest) -> Iterator[pa.Table]:
    try:
        from linkorgs_db.loaders.r_files import read_objects
    except ImportError as error:
        raise LinkOrgsError("reading .Rdata needs an extra: pip install 'linkorgs-db[linkedin]'") from error
    report(TERMS)
    file = FILES[request.directory]
    path = request.path or download(f"{REPOSITORY}/{file}", sha256=CHECKSUMS.get(file))
    unreadable = (NotImplementedError, lzma.LZMAError, AssertionError)
    with expecting("one of LinkOrgs' .Rdata files", path, *unreadable):
        for stream in streams(path, _directory_members):
            objects = read_objects(stream)
            yield (
                _directory(objects["directory"], path)
                if "directory" in objects
                else _counts(objects["my_data"])
            )


def _directory_members(members: list[str]) -> list[str]:
    return [
        name for name in members if name.endswith(tuple(f"LinkIt_directory_{kind}.Rdata" for kind in FILES))
    ]


def _text(column: Any) -> pa.Array:
    return as_text(pa.array(column))


def _counts(frame: Any) -> pa.Table:
    alias, url, count = (frame.iloc[:, position] for position in range(3))
    return pa.table({"alias": _text(alias), "url": _text(url), "count": pa.array(count).cast(pa.float64())})


def _directory(frame: Any, path: Path) -> pa.Table:
    """A published cluster has a number and no URL. The two directories number theirs independently."""
    prefix = "urn:linkorgs:bipartite:" if "bipartite" in path.name else "urn:linkorgs:markov:"
    urls = pc.binary_join_element_wise(prefix, _text(frame["canonical_id"]), "")
    return pa.table({"alias": _text(frame["alias_name"]), "url": urls})
