"""Labelled name pairs, kept for training: a user's own, or those that LinkOrgs publishes."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.files.columns import as_text
from linkorgs_db.files.values import parse_labels
from linkorgs_db.limits import refuse_first
from linkorgs_db.loaders import linkedin
from linkorgs_db.loaders.downloads import download_pinned
from linkorgs_db.loaders.request import LoadRequest
from linkorgs_db.loaders.tabular import Batch, open_input
from linkorgs_db.progress import report

REPOSITORY = (
    "https://huggingface.co/datasets/cjerzak/LinkOrgs/resolve/ae53b20b443f34d6a7951f1f0fb7ec182b4db84c"
)
FILES = ("PosMatches_mat.csv", "NegMatches_mat.csv")

ROLES = {
    "left": ("name1", "left", "left_name"),
    "right": ("name2", "right", "right_name"),
    "label": ("matchProb", "match", "label", "probability"),
}
NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def licence(request: LoadRequest) -> str | None:
    return linkedin.LICENCE if request.downloads else None


def read(request: LoadRequest) -> Iterator[pa.Table]:
    if request.downloads:
        report(linkedin.TERMS)
        for file in FILES:
            yield from read(replace(request, path=download_pinned(f"{REPOSITORY}/{file}")))
        return
    with open_input(request, ROLES) as source:
        source.require(*ROLES)
        for batch in source.batches():
            names = {"left_name": batch.text("left"), "right_name": batch.text("right")}
            yield pa.table(names | {"probability": _probabilities(batch)})


def _probabilities(batch: Batch) -> pa.Array:
    """Numbers from 0 to 1, or labels such as yes and no. A repeated header and R's NA give NULL."""
    text = pc.utf8_trim_whitespace(as_text(batch["label"]))
    text = pc.if_else(pc.is_in(text, pa.array([batch.columns["label"], "NA"])), None, text)
    numeric = pc.match_substring_regex(text, NUMBER)
    numbers = pc.if_else(numeric, text, None).cast(pa.float64())
    outside = pc.or_(pc.less(numbers, 0), pc.greater(numbers, 1))
    refuse_first(outside, text, batch.place, batch.first_row, "is not between 0 and 1")
    labels = parse_labels(pc.if_else(numeric, None, text), batch.place, batch.first_row)
    return pc.coalesce(numbers, labels.cast(pa.float64()))
