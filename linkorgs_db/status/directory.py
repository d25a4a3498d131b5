"""The directory's sources and clusterings."""

import json
from collections.abc import Iterator

from linkorgs_db.engines.database import Database

ORDER = 20


def facts(database: Database) -> Iterator[tuple[str, str]]:
    sources = database.fetch("SELECT * FROM linkorgs.sources ORDER BY source").to_pylist()
    for source in sources:
        kinds = ("alias", "link", "pair", "rejected")
        rows = ", ".join(
            f"{source[f'{kind}_rows']:,} {kind} rows" for kind in kinds if source[f"{kind}_rows"]
        )
        licence = source["licence"] or "not stated"
        yield f"source {source['source']}", f"{rows}; from {source['origin']}; licence: {licence}"
    if not sources:
        yield "sources", "none"
    sizes = dict(database.execute("SELECT method, count(*) FROM linkorgs.cluster_names GROUP BY method"))
    for method, options, stale in database.execute(
        "SELECT method, options, stale FROM linkorgs.clusterings ORDER BY method DESC"
    ):
        settings = "".join(f", {option} {value:g}" for option, value in json.loads(options).items())
        warning = "; STALE: the sources have changed, run `linkorgs cluster`" if stale else ""
        yield f"{method} clusters", f"{sizes.get(method, 0):,}{settings}{warning}"
