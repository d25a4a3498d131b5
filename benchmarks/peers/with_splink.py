"""Splink on DuckDB, blocked on the cleaned name and on every word that at most 100 right names have.

Its u probabilities are estimated from random pairs. The m probabilities are Splink's defaults, since
expectation maximisation needs a second, independent column. Jaro-Winkler similarity breaks ties.
"""

import logging

import duckdb
import splink.comparison_library as compare
from peer import LEFT, OUTPUT, RIGHT, THREADS
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

LEGAL_FORMS = "the inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag sa bv srl"
CLEANED = r"""
    CREATE TABLE {side}_words AS
    SELECT row_number() OVER () AS unique_id, name, list_filter(
        regexp_extract_all(replace(lower(strip_accents(name)), '.', ''), '[\pL\pN]+'),
        lambda word: NOT list_contains($forms, word)
    ) AS words
    FROM read_csv($path, header = true, all_varchar = true)
"""
COMMON_WORDS = """
    CREATE TABLE common AS
    SELECT word FROM (SELECT unnest(words) AS word FROM right_words) GROUP BY word HAVING count(*) > 100
"""
PREPARED = """
    CREATE TABLE {side}_names AS
    SELECT unique_id, name, nullif(array_to_string(words, ' '), '') AS cleaned, words,
        coalesce(rare_words, []) AS rare_words
    FROM {side}_words LEFT JOIN (
        SELECT unique_id, list(word) AS rare_words
        FROM (SELECT unique_id, unnest(words) AS word FROM {side}_words) ANTI JOIN common USING (word)
        GROUP BY unique_id
    ) USING (unique_id)
"""
BEST = """
    SELECT name_l AS left_name,
        arg_max(name_r, (match_weight, jaro_winkler_similarity(cleaned_l, cleaned_r))) AS right_name
    FROM {predictions} GROUP BY name_l
"""

connection = duckdb.connect(config={"threads": THREADS})
for side, path in (("left", LEFT), ("right", RIGHT)):
    connection.execute(CLEANED.format(side=side), {"path": str(path), "forms": LEGAL_FORMS.split()})
connection.execute(COMMON_WORDS)
backend, tables = DuckDBAPI(connection), []
for side in ("left", "right"):
    connection.execute(PREPARED.format(side=side))
    tables.append(backend.register(f"{side}_names", dataset_display_name=side))

settings = SettingsCreator(
    link_type="link_only",
    blocking_rules_to_generate_predictions=[
        block_on("cleaned"),
        block_on("rare_words", arrays_to_explode=["rare_words"]),
    ],
    comparisons=[
        compare.JaroWinklerAtThresholds("cleaned", [0.95, 0.9, 0.8, 0.7]),
        compare.ArrayIntersectAtSizes("words", [3, 2, 1]),
        compare.ArrayIntersectAtSizes("rare_words", [2, 1]),
    ],
    additional_columns_to_retain=["name"],
)
linker = Linker(tables, settings, log_level=logging.ERROR)
linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
connection.sql(BEST.format(predictions=linker.inference.predict().physical_name)).write_csv(str(OUTPUT))
