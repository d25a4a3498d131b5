"""Check both clusterings against independent implementations, on a real corpus.

    python benchmarks/clustering.py CORPUS/bundle/*.parquet [CORPUS/training/*.parquet]

Needs Debian's `mcl`, networkx and scikit-network. The graph is the papers' own: every lower-cased alias
of the files is one node, with no bridging and no splitting of ambiguous names.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import networkx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sknetwork.clustering import Louvain

from linkorgs_db.directory import METHODS
from linkorgs_db.papers import bipartite, markov
from linkorgs_db.papers.sparse_rows import stochastic

# networkx merges one pair at a time in Python, and would take hours on the whole graph.
NETWORKX_NODES = 5_000


def corpus_counts(files: list[str]) -> sparse.csr_array:
    rows = duckdb.read_parquet(files, union_by_name=True).project(
        "(dense_rank() OVER (ORDER BY lower(alias)) - 1)::int, "
        "(dense_rank() OVER (ORDER BY url) - 1)::int, count::float8"
    )
    alias, url, count = rows.fetchnumpy().values()
    return sparse.csr_array((count, (alias, url)))


def timed(work: Callable[[], np.ndarray]) -> tuple[np.ndarray, float, float]:
    """The result, the wall seconds, and the CPU seconds of this process and its children."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    result = work()
    return result, time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def pairwise_f1(labels: np.ndarray, others: np.ndarray) -> float:
    def pairs(groups: np.ndarray) -> int:
        sizes = np.unique(groups, return_counts=True)[1]
        return int((sizes * (sizes - 1) // 2).sum())

    return 2 * pairs(labels * (others.max() + 1) + others) / (pairs(labels) + pairs(others))


def write_mcl_matrix(weights: sparse.csr_array, file: Path) -> None:
    """In mcl's binary format, the one that it reads fastest."""
    text = file.with_suffix(".txt")
    with text.open("w") as out:
        out.write(
            "(mclheader\nmcltype matrix\ndimensions {0}x{0}\n)\n(mclmatrix\nbegin\n".format(weights.shape[0])
        )
        for node in range(weights.shape[0]):
            row = slice(weights.indptr[node], weights.indptr[node + 1])
            entries = " ".join(
                f"{to}:{weight:.9g}"
                for to, weight in zip(weights.indices[row], weights.data[row], strict=True)
            )
            out.write(f"{node} {entries} $\n")
        out.write(")\n")
    subprocess.run(["mcx", "convert", text, file], check=True, capture_output=True)


def run_mcl(matrix: Path, nodes: int) -> np.ndarray:
    output = matrix.with_suffix(".clusters")
    subprocess.run(
        ["mcl", matrix, "-I", "2", "--discard-loops=n", "-o", output], check=True, capture_output=True
    )
    labels = np.empty(nodes, np.int64)
    for cluster in output.read_text().split("begin\n")[1].split("$")[:-1]:
        label, *members = map(int, cluster.split())
        labels[members] = label
    return labels


def compare_markov(counts: sparse.csr_array) -> None:
    ours, our_wall, our_cpu = timed(lambda: markov.alias_clusters(counts))
    with tempfile.TemporaryDirectory() as folder:
        matrix = Path(folder) / "weights.mci"
        write_mcl_matrix((stochastic(counts) @ stochastic(counts.T.tocsr())).sorted_indices(), matrix)
        theirs, wall, cpu = timed(lambda: run_mcl(matrix, counts.shape[0]))
    print(f"markov: {len(set(ours)):,} clusters in {our_wall:.1f} s ({our_cpu:.1f} s CPU), with edge weights")
    print(f"mcl: {len(set(theirs)):,} clusters in {wall:.1f} s ({cpu:.1f} s CPU)")
    print(f"pairwise F1 {pairwise_f1(ours, theirs):.4f}; {cpu / our_cpu:.1f} times as fast by CPU time")


def louvain(counts: sparse.csr_array) -> np.ndarray:
    """Barber's modularity at resolution 1/2 is equation 10."""
    fitted = Louvain(
        resolution=0.5,
        modularity="dugue",
        tol_optimization=1e-6,
        tol_aggregation=1e-6,
        return_probs=False,
        return_aggregate=False,
    )
    fitted.fit(sparse.csr_matrix(counts), force_bipartite=True)
    return np.concatenate([fitted.labels_row_, fitted.labels_col_])


def clauset_newman_moore(counts: sparse.csr_array) -> np.ndarray:
    """With edges directed from alias to URL, networkx's null model also has alias-URL terms only."""
    links, aliases = counts.tocoo(), counts.shape[0]
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(
        zip(links.row.tolist(), (aliases + links.col).tolist(), links.data.tolist(), strict=True)
    )
    labels = np.empty(sum(counts.shape), np.int64)
    for label, members in enumerate(networkx.community.greedy_modularity_communities(graph, "weight", 0.5)):
        labels[list(members)] = label
    return labels


def connected_sample(counts: sparse.csr_array) -> sparse.csr_array:
    """A connected piece of the largest component, where the choices are hardest."""
    graph = sparse.block_array([[None, counts], [counts.T, None]], format="csr")
    component = connected_components(graph, directed=False)[1]
    start = np.argmax(component == np.bincount(component).argmax())
    nodes = np.sort(
        sparse.csgraph.breadth_first_order(graph, start, return_predecessors=False)[:NETWORKX_NODES]
    )
    aliases = counts.shape[0]
    return counts[nodes[nodes < aliases]][:, nodes[nodes >= aliases] - aliases]


def compare_modularity(
    counts: sparse.csr_array, name: str, peer: Callable[[sparse.csr_array], np.ndarray]
) -> None:
    ours, _, our_cpu = timed(lambda: bipartite.communities(counts))
    theirs, _, cpu = timed(lambda: peer(counts))
    our_score, score = bipartite.modularity(counts, ours), bipartite.modularity(counts, theirs)
    print(
        f"bipartite on {sum(counts.shape):,} nodes: Q {our_score:.5f} ({our_cpu:.1f} s CPU); "
        f"{name}: Q {score:.5f} ({cpu:.1f} s CPU); difference {our_score / score - 1:+.2%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", metavar="FILE", help="Parquet, with alias, url and count")
    parser.add_argument("--method", choices=METHODS, help="default: both")
    arguments = parser.parse_args()
    counts = corpus_counts(arguments.files)
    print(f"{counts.shape[0]:,} aliases, {counts.shape[1]:,} URLs, {counts.nnz:,} links")
    if arguments.method != "bipartite":
        compare_markov(counts)
    if arguments.method != "markov":
        compare_modularity(counts, "scikit-network's Louvain", louvain)
        compare_modularity(connected_sample(counts), "networkx's greedy modularity", clauset_newman_moore)
