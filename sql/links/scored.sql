{#- What a refresh takes from the steps of a join: a query for each of its `linkorgs_new_*` tables. -#}
{% from "matching/candidates.sql" import within_search_budget %}
{% from "matching/confidence.sql" import estimated_share %}
{% from "matching/overrides.sql" import SCORE_COLUMNS, decided %}

{% set NAMED = "id IN (SELECT id FROM left_forms WHERE core <> '')" %}

{#- `is_named` is false for blanks and placeholders, which do not count towards the search budget. -#}
{% macro new_names(is_named=NAMED) %}
SELECT id AS left_id, name, block, {{ is_named }} AS is_named FROM left_blocks JOIN left_names USING (id)
{% endmacro %}

{% macro new_scores(scores, keep, overridden) %}
SELECT {{ SCORE_COLUMNS }}, r.name AS right_name
FROM {{ "(%s)" % decided(scores, keep) if overridden else scores }} AS s
JOIN right_names AS r ON r.id = s.right_id
WHERE evidence IS NOT NULL
{% endmacro %}

{#- `searched` is what the join was told, or NULL. An empty side says nothing of the share, so none is frozen. -#}
{% macro new_totals(scores, searched) %}
SELECT right_count, coalesce({{ searched }}, {{ within_search_budget("left_count", "right_count") }}) AS searched,
    CASE WHEN left_count > 0 AND right_count > 0 THEN {{ estimated_share(scores, "left_count") }} END AS match_share
FROM (SELECT count(*) AS left_count FROM left_blocks WHERE {{ NAMED }}) AS l,
    (SELECT count(*) AS right_count FROM right_blocks) AS r
{% endmacro %}
