"""pg_trgm: the most similar name over its default threshold of 0.3, through a GIN index.

The time includes loading and indexing the right side. One connection a thread shares out the left names.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from uuid import uuid4

import psycopg
from peer import LEFT, RIGHT, THREADS, read_names, work_per_left_name, write_links

SERVER_URL = os.environ["SERVER_URL"]
DATABASE = f"linkorgs_benchmark_{uuid4().hex[:12]}"
BEST_MATCHES = """
    SELECT l.name, best.name
    FROM unnest(%s::text[]) AS l (name), LATERAL (
        SELECT r.name FROM rights AS r WHERE r.name %% l.name ORDER BY similarity(r.name, l.name) DESC LIMIT 1
    ) AS best
"""


def connect() -> psycopg.Connection:
    settings = "-c jit=off -c work_mem=256MB -c maintenance_work_mem=1GB"
    return psycopg.connect(SERVER_URL, dbname=DATABASE, options=settings, autocommit=True)


def index_right_side() -> None:
    with connect() as connection:
        connection.execute("CREATE EXTENSION pg_trgm; CREATE UNLOGGED TABLE rights (name text)")
        with connection.cursor().copy("COPY rights FROM STDIN") as copy:
            for name in read_names(RIGHT):
                copy.write_row([name])
        connection.execute("CREATE INDEX ON rights USING gin (name gin_trgm_ops); ANALYZE rights")


def best_matches(names: list[str]) -> list[tuple[str, str]]:
    with connect() as connection:
        return connection.execute(BEST_MATCHES, [names]).fetchall()


with psycopg.connect(SERVER_URL, autocommit=True) as server:
    server.execute(f"CREATE DATABASE {DATABASE}")
    try:
        index_right_side()
        left = read_names(LEFT)
        with work_per_left_name(), ThreadPoolExecutor(THREADS) as pool:
            shares = [left[first::THREADS] for first in range(THREADS)]
            write_links(chain.from_iterable(pool.map(best_matches, shares)))
    finally:
        server.execute(f"DROP DATABASE {DATABASE} WITH (FORCE)")
