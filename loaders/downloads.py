"""Fetches a public source into the user's cache, once."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pooch
import requests

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.progress import report

TIMEOUT_SECONDS = 30


def download(url: str, *, sha256: str | None = None, contact: str | None = None) -> Path:
    """The cached copy of `url`. A download that is cut off leaves nothing in the cache."""
    downloader = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(),
        chunk_size=1 << 16,
        timeout=TIMEOUT_SECONDS,
        headers={"User-Agent": f"linkorgs-db {contact or ''}".strip()},
    )

    def announce(path: str, action: str, _: object) -> str:
        report(
            f"Using the cached {path}; delete it to download again."
            if action == "fetch"
            else f"Downloaded {url}"
        )
        return path

    pooch.get_logger().setLevel(logging.WARNING)
    with _explained(url):
        cache = pooch.os_cache("linkorgs-db")
        return Path(pooch.retrieve(url, sha256, path=cache, downloader=downloader, processor=announce))


def listed_address(listing: str, *steps: str | int) -> str:
    """The address of the newest release, found by following `steps` into the JSON at `listing`."""
    with _explained(listing):
        response = requests.get(listing, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        found: Any = response.json()
        for step in steps:
            found = found[step]
        return str(found)


@contextmanager
def _explained(url: str) -> Iterator[None]:
    try:
        yield
    except (requests.RequestException, ValueError, LookupError, TypeError) as error:
        raise LinkOrgsError(
            f"cannot download {url}: {_cause(error)}; give the path of a local copy"
        ) from error


def _cause(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.Timeout):
        return f"no answer in {TIMEOUT_SECONDS} seconds"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut off"
    if isinstance(error, requests.ConnectionError):
        return "the connection failed (is this machine offline?)"
    return "the server sent something other than the published file"
