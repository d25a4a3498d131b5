{#- A refresh, as the steps that the client and Postgres's linkorgs_refresh both take, in one transaction:

        create_tables, copy both sides, compare
        repeat: forget, score `linkorgs_pending` (scored.sql), store
        until the vector search is as a full run would have it
        gather_scores, rank, finish

    A left name's scores depend on no other left name, so only new or changed ones are pending.
    `linkorgs_run`, one row, carries the state from step to step. -#}
{% from "links/changes.sql" import INPUTS, changes, name_digests, ranking_digest %}
{% from "matching/candidates.sql" import within_search_budget %}
{% from "matching/overrides.sql" import SCORE_COLUMNS %}
{% from "matching/ranking.sql" import links, named_links %}

{% set THIS_LINK = "(SELECT link FROM linkorgs_run)" %}
{% set MATCH_COLUMNS = "left_name, right_name, block, probability, confidence, distance, reason" %}

{% macro _analyze(table) %}{{ "ANALYZE %s;" % table if engine == "postgres" }}{% endmacro %}

{% macro create_tables() %}
{% for table in ["left", "right", "pending"] %}
CREATE TEMPORARY TABLE linkorgs_{{ table }} (name text, block text, url text);
{% endfor %}
CREATE TEMPORARY TABLE linkorgs_new_names AS SELECT left_id, name, block, is_named FROM linkorgs.saved_names LIMIT 0;
CREATE TEMPORARY TABLE linkorgs_new_scores AS SELECT {{ SCORE_COLUMNS }}, right_name FROM linkorgs.saved_scores LIMIT 0;
CREATE TEMPORARY TABLE linkorgs_new_matches AS SELECT {{ MATCH_COLUMNS }} FROM linkorgs.saved_matches LIMIT 0;
CREATE TEMPORARY TABLE linkorgs_new_totals (right_count bigint, searched boolean, match_share float8);
CREATE TEMPORARY TABLE linkorgs_outdated (left_id bigint);
{% endmacro %}

{#- The papers' algorithms may choose a cut-off from all names, and so may a share that is yet to be estimated. -#}
{% macro compare(link, release) %}
{{ _analyze("linkorgs_left, linkorgs_right") }}
CREATE TEMPORARY TABLE linkorgs_names AS
SELECT *, {{ primitives.name_id("name") }} AS left_id, CAST(rows_digest + overrides_digest AS text) AS digest
FROM ({{ name_digests("linkorgs_left") }}) AS named;

CREATE TEMPORARY TABLE linkorgs_run AS
SELECT c.*, l.right_count, l.searched, l.match_share,
    c.rescore_all OR CASE WHEN l.algorithm = 'combined' THEN l.match_share IS NULL ELSE c.changed <> '' END AS starts_over,
    l.algorithm = 'combined' AND (c.ranking_digest <> l.ranking_digest OR l.keep = 'one-to-one' AND c.changed <> '') AS ranks_all
FROM ({{ changes(link, "linkorgs_names", "linkorgs_right", release) }}) AS c
JOIN linkorgs.links AS l ON l.name = c.link;

DELETE FROM linkorgs.saved_keys WHERE link = (SELECT link FROM linkorgs_run WHERE rescore_all);
{% endmacro %}

{#- Drops what is stored for names that changed or went, and leaves the rows to score in `linkorgs_pending`. -#}
{% macro forget() %}
{% for table in ["outdated", "pending", "new_names", "new_scores", "new_totals"] %}
DELETE FROM linkorgs_{{ table }};
{% endfor %}
INSERT INTO linkorgs_outdated
SELECT left_id FROM (
    SELECT left_id, digest FROM linkorgs.saved_names WHERE link = {{ THIS_LINK }}
    EXCEPT SELECT left_id, digest FROM linkorgs_names WHERE NOT (SELECT starts_over FROM linkorgs_run)
) AS changed;
{{ _analyze("linkorgs_names, linkorgs_outdated") }}
{% for table in ["saved_names", "saved_scores", "saved_matches"] %}
DELETE FROM linkorgs.{{ table }}
WHERE EXISTS (SELECT 1 FROM linkorgs_outdated) AND link = {{ THIS_LINK }} AND left_id IN (SELECT left_id FROM linkorgs_outdated);
{% endfor %}

INSERT INTO linkorgs_pending
SELECT name, block, url FROM linkorgs_left
WHERE {{ primitives.bytewise("name") }} IN (
    SELECT name FROM linkorgs_names EXCEPT SELECT name FROM linkorgs.saved_names WHERE link = {{ THIS_LINK }}
);
{{ _analyze("linkorgs_pending") }}

-- With no scores kept, the sizes alone decide on the vector search.
UPDATE linkorgs_run SET searched = NULL WHERE NOT EXISTS (SELECT 1 FROM linkorgs.saved_names WHERE link = {{ THIS_LINK }});
{% endmacro %}

{#- Sets `starts_over` if the left side has crossed the search budget, which changes the kept names' candidates. -#}
{% macro store() %}
{{ _analyze("linkorgs_new_names, linkorgs_new_scores") }}
INSERT INTO linkorgs.saved_names (link, left_id, name, block, is_named, digest)
SELECT {{ THIS_LINK }}, n.left_id, n.name, n.block, n.is_named, d.digest
FROM linkorgs_new_names AS n JOIN linkorgs_names AS d ON d.left_id = n.left_id;

INSERT INTO linkorgs.saved_scores (link, {{ SCORE_COLUMNS }}, right_name) SELECT {{ THIS_LINK }}, * FROM linkorgs_new_scores;

UPDATE linkorgs_run AS run
SET right_count = t.right_count, searched = t.searched, match_share = coalesce(run.match_share, t.match_share)
FROM linkorgs_new_totals AS t;

{% set left_count = "(SELECT count(*) FROM linkorgs.saved_names WHERE is_named AND link = %s)" % THIS_LINK %}
UPDATE linkorgs_run SET starts_over = coalesce(searched <> {{ within_search_budget(left_count, "right_count") }}, false);
{% endmacro %}

{#- Adds the links among `linkorgs_new_scores` to `linkorgs_new_matches`. -#}
{% macro _ranked(settings, keep, min_confidence) %}
{{ "WITH" if engine == "postgres" }}
{{ links("linkorgs_new_scores", settings, keep, "(SELECT match_share FROM linkorgs_run)", min_confidence) }}
{{ "done AS (SELECT 1)" if engine == "postgres" }}
INSERT INTO linkorgs_new_matches
{{ named_links(
    "(SELECT left_id AS id, name FROM linkorgs_names)",
    "(SELECT DISTINCT right_id AS id, right_name AS name FROM linkorgs_new_scores)",
) }};
{# There a step is a temporary table, which would hide a user's table of the same name. #}
{{ "DROP TABLE temp.links; DROP TABLE IF EXISTS temp.confident;" if engine == "duckdb" }}
{% endmacro %}

{% macro _store_matches(matched) %}
INSERT INTO linkorgs.saved_matches (link, left_id, {{ MATCH_COLUMNS }}, matched)
SELECT {{ THIS_LINK }}, {{ primitives.name_id("left_name") }}, *, {{ matched }} FROM linkorgs_new_matches;
{% endmacro %}

{#- One-to-one ties names together, and a new cut-off moves them all: those rank every stored score again. -#}
{% macro gather_scores() %}
{% set ranks_all = "(SELECT link FROM linkorgs_run WHERE ranks_all)" %}
DELETE FROM linkorgs.saved_matches WHERE link = {{ ranks_all }};
DELETE FROM linkorgs_new_scores WHERE EXISTS {{ ranks_all }};
INSERT INTO linkorgs_new_scores SELECT {{ SCORE_COLUMNS }}, right_name FROM linkorgs.saved_scores WHERE link = {{ ranks_all }};
{{ _analyze("linkorgs_new_scores") }}
{% endmacro %}

{% macro rank(settings, keep) %}
{% set cut = "(SELECT coalesce(min_confidence, %s) FROM linkorgs.links WHERE name = %s)" % (settings.min_confidence, THIS_LINK) %}
{{ _ranked(settings, keep, cut) }}
{% endmacro %}

{#- Stores the links, the best candidate of each name that has none, and what this refresh saw. -#}
{% macro finish(settings) %}
{{ _store_matches("true") }}
{{ _analyze("linkorgs_new_matches") }}
DELETE FROM linkorgs_new_scores
WHERE (left_id, block) IN (SELECT {{ primitives.name_id("left_name") }}, coalesce(block, '') FROM linkorgs_new_matches);
DELETE FROM linkorgs_new_matches;
{{ _ranked(settings, "best", 0) }}
{{ _store_matches("false") }}

UPDATE linkorgs.links
SET refreshed_at = now(), ranking_digest = {{ ranking_digest("run.match_share") }}
    {%- for column in ["right_count", "searched", "match_share"] + INPUTS | map("first") | reject("eq", "ranking_digest") | list %},
    {{ column }} = run.{{ column }}
    {%- endfor %}

FROM linkorgs_run AS run
WHERE name = run.link;
{% endmacro %}

{#- A query for one line that tells what the refresh did. -#}
{% macro summary() %}
SELECT link || ': scored ' || (SELECT count(*) FROM linkorgs_new_names) || ' of '
    || (SELECT count(*) FROM linkorgs.saved_names WHERE link = {{ THIS_LINK }}) || ' left names; '
    || (SELECT count(*) FROM linkorgs.saved_matches WHERE matched AND link = {{ THIS_LINK }}) || ' matches'
FROM linkorgs_run
{% endmacro %}

{% macro drop_tables() %}
{% for table in ["left", "right", "pending", "names", "run", "outdated", "new_names", "new_scores", "new_matches", "new_totals"] %}
DROP TABLE linkorgs_{{ table }};
{% endfor %}
{% endmacro %}
