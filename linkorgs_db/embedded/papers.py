"""Run a join by one of the papers' algorithms: the stages of sql/papers/, with searches between them."""

from typing import Any

import pyarrow as pa

from linkorgs_db.embedded.radius import MAX_PAIRS, TOO_MANY_PAIRS, pairs_within
from linkorgs_db.embedded.spaces import Space
from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.options import NETWORK, JoinOptions

_OVERRIDES = pa.schema(
    {"left_name": pa.string(), "right_name": pa.string(), "block": pa.string(), "accepted": pa.bool_()}
)


def join(
    space: Space, left: pa.Table, right: pa.Table, options: JoinOptions, overrides: pa.Table | None
) -> pa.Table:
    if "url" in left.column_names or "url" in right.column_names:
        raise LinkOrgsError("left_url and right_url need algorithm combined")
    blocked = "block" in left.column_names or "block" in right.column_names
    for name, rows in (("left_rows", left), ("right_rows", right)):
        blocks = rows["block"] if "block" in rows.column_names else pa.nulls(len(rows), pa.string())
        space.workspace.put(name, pa.table({"name": rows["name"].cast(pa.string()), "block": blocks}))
    space.workspace.put("overrides", _OVERRIDES.empty_table() if overrides is None else overrides)
    return _Join(space, options).links(blocked)


class _Join:
    def __init__(self, space: Space, options: JoinOptions) -> None:
        self._space, self._workspace, self._options = space, space.workspace, options

    def links(self, blocked: bool) -> pa.Table:
        self._run("sample", blocked=blocked)
        self._compare("sample_distances", "sample")
        radius = self._value("radius", "radius")
        self._search("near", self._blocked_texts("left"), self._blocked_texts("right"), radius)
        network_cut_off = self._value("direct", "network")
        if self._options.algorithm in NETWORK:
            self._find_routes(network_cut_off)
        self._run("unmeasured")
        self._compare("other_distances", "unmeasured")
        return self._run("links")

    def _find_routes(self, cut_off: float) -> None:
        sizes = self._workspace.execute("FROM sizes").to_pylist()[0]
        sides = ("left", "right") if sizes["lefts"] <= sizes["rights"] else ("right", "left")
        for turn, side in zip(("first", "second"), sides, strict=True):
            self._run(f"{turn}_aliases")
            if self._options.algorithm == "lookup" and self._options.max_network_distance is None:
                self._run("same_text", turn=turn, side=side)
            else:
                self._search(
                    f"{turn}_near", self._texts(f"{side}_texts"), self._texts(f"{turn}_aliases"), cut_off
                )
        if self._value("route_count", "pairs") > MAX_PAIRS:
            raise LinkOrgsError(TOO_MANY_PAIRS)
        self._run("routes", first=sides[0])

    def _search(self, target: str, left: pa.Table, right: pa.Table, cut_off: float) -> None:
        self._workspace.put("found", pairs_within(self._space, left, right, cut_off))
        self._run("within", target=target, cut_off=cut_off)

    def _compare(self, target: str, pairs: str) -> None:
        named = self._run("named_pairs", pairs=pairs)
        distances = self._space.distances(named["a"], named["b"])
        self._workspace.put(
            target, named.select(["left_id", "right_id"]).append_column("distance", distances)
        )

    def _texts(self, table: str) -> pa.Table:
        return self._workspace.execute(f"SELECT *, '' AS block FROM {table}")

    def _blocked_texts(self, side: str) -> pa.Table:
        return self._workspace.execute(f"FROM {side}_texts JOIN {side}_blocks USING (id)")

    def _value(self, stage: str, column: str) -> float:
        return float(self._run(stage)[column][0].as_py())

    def _run(self, stage: str, **values: Any) -> pa.Table:
        return self._workspace.run(
            "papers/embedded_join.sql",
            stage=stage,
            given=self._options,
            measure=self._space.measure,
            **values,
        )
