{#- Step 3: the few right names worth scoring for each left name. Every budget is per left name, so the
    work grows with the tables and never with their product. A block of '' agrees with every block. -#}
{% from "matching/keys.sql" import CORE, TWIN, WEBSITE, WORTH %}

{#- A key held by more right names than this says too little. An exact twin's key has no limit. -#}
{% set NAMES_PER_KEY = 100 %}
{% set NAMES_PER_CORE = 1000 %}
{#- A left name follows its rarest keys until they have brought this many right names. -#}
{% set NAMES_PER_LEFT = 150 %}
{% set NEIGHBOURS = 6 %}
{#- Candidates kept for a left name, by `keep`. -#}
{% set CANDIDATES = {"best": 6, "one-to-one": 6, "all": 50} %}

{#- Whether tables of these sizes get the exact vector search. -#}
{% macro within_search_budget(left_count, right_count) -%}
({{ right_count }} <= 120000 AND CAST({{ left_count }} AS bigint) * {{ right_count }} <= 150000000)
{%- endmacro %}

{#- Defines `postings` (id, key, scope, size), the right keys that some left name has, and `key_counts`.
    With blocks, a right name is filed under its block, and under '*' for left names that have none. -#}
{% macro index_keys(left_keys, right_keys, right_blocks, blocked) %}
{% call primitives.step("postings") %}
SELECT {{ "DISTINCT" if blocked }} k.id, k.key, k.size{{ ", scope" if blocked }}
FROM {{ right_keys }} AS k
{% if blocked %}
JOIN (SELECT id, unnest(ARRAY[block, '*']) AS scope FROM {{ right_blocks }}) AS b ON b.id = k.id
{% endif %}
WHERE {{ primitives.is_among("k.key", "SELECT key FROM " ~ left_keys) }}
{% endcall %}

{% call primitives.step("key_counts") %}
SELECT key{{ ", scope" if blocked }}, count(*) AS names FROM postings GROUP BY key{{ ", scope" if blocked }}
{% endcall %}
{% endmacro %}

{#- Defines `keyed` (left_id, block, right_id, crowding, settled) for the names in `left_blocks` (id, block).
    `crowding` counts the right names that hold the pair's rarest key; `settled` pairs share their core. -#}
{% macro keyed_candidates(left_keys, left_blocks, blocked, count) %}
{% call primitives.step("followed_keys") %}
SELECT id, block, kind, key{{ ", scope" if blocked }}, names,
    CAST(round((ARRAY{{ WORTH }})[kind + 1] * (8 - ln(least(names, {{ NAMES_PER_KEY }})))) AS int) AS worth
FROM (
    SELECT k.id, b.block, k.kind, k.key{{ ", c.scope" if blocked }}, c.names,
        sum(c.names) OVER (PARTITION BY k.id, b.block ORDER BY c.names) AS brought,
        min(c.names) OVER (PARTITION BY k.id, b.block ORDER BY c.names) AS rarest
    FROM {{ left_keys }} AS k
    JOIN (
        SELECT id, block
        {% if blocked %}, unnest(CASE WHEN block = '' THEN ARRAY['*'] ELSE ARRAY[block, ''] END) AS scope{% endif %}

        FROM {{ left_blocks }}
    ) AS b ON b.id = k.id
    JOIN key_counts AS c ON c.key = k.key{{ " AND c.scope = b.scope" if blocked }}
    WHERE k.kind = {{ TWIN }}
        OR c.names <= CASE WHEN k.kind = {{ CORE }} THEN {{ NAMES_PER_CORE }} ELSE {{ NAMES_PER_KEY }} END
) AS usable
WHERE brought <= {{ NAMES_PER_LEFT }} OR names = rarest OR kind IN ({{ TWIN }}, {{ CORE }}, {{ WEBSITE }})
{% endcall %}

{#- Worth, then id, in one number: DuckDB keeps the top few by one number without sorting the rest. #}
{% set precedence = "(CAST(worth AS bigint) << 40) - (right_id >> 20)" %}
{% call primitives.step("keyed") %}
SELECT left_id, block, right_id, crowding, settled
FROM (
    SELECT *, max(CASE WHEN NOT settled THEN worth END) OVER (PARTITION BY left_id, block) AS best
    FROM (
        SELECT *, row_number() OVER (PARTITION BY left_id, block ORDER BY {{ precedence }} DESC) AS place
        FROM (
            -- Of two names with the same keys, the shorter has less left to explain.
            SELECT k.id AS left_id, k.block, p.id AS right_id,
                CAST(floor(10 * CAST(sum(k.worth) AS float8) / sqrt(CAST(max(p.size) + 10 AS float8))) AS int) AS worth,
                min(k.names) AS crowding, min(k.kind) <= {{ CORE }} AS settled
            FROM followed_keys AS k
            JOIN postings AS p ON p.key = k.key{{ " AND p.scope = k.scope" if blocked }}
            GROUP BY k.id, k.block, p.id
        ) AS shared
    ) AS placed
    WHERE place <= {{ count }}
) AS leading_pairs
WHERE place = 1 OR settled OR worth * {{ count }} >= best * 2
{% endcall %}
{% endmacro %}

{#- Defines `neighbours` (left_id, block, right_id): the nearest vectors of each left name that `keyed` has
    not settled. Every right name must be in `profiles`. -#}
{% macro neighbours(left_blocks, right_blocks) %}
{% call primitives.step("in_doubt") %}
SELECT b.id, b.block, p.vector
FROM {{ left_blocks }} AS b JOIN profiles AS p ON p.id = b.id
WHERE p.vector_length > 0
    AND NOT EXISTS (SELECT 1 FROM keyed AS k WHERE k.left_id = b.id AND k.block = b.block AND k.settled)
{% endcall %}

{% call primitives.step("searchable") %}
SELECT b.id, b.block, p.vector FROM {{ right_blocks }} AS b JOIN profiles AS p ON p.id = b.id WHERE p.vector_length > 0
{% endcall %}

{% call primitives.stream("neighbours") %}{{ primitives.nearest("in_doubt", "searchable", NEIGHBOURS) }}{% endcall %}
{% endmacro %}

{#- Defines `candidates` (left_id, block, right_id, crowding) from `keyed` and the relations in `others`.
    A pair that only `accepted` brings has no crowding. -#}
{% macro candidates(others, accepted=none) %}
{% call primitives.step("candidates") %}
{% if others or accepted %}
SELECT left_id, block, right_id, min(crowding) AS crowding
FROM (
    SELECT left_id, block, right_id, crowding FROM keyed
    {% for relation in others %}
    UNION ALL SELECT left_id, block, right_id, {{ NAMES_PER_KEY }} FROM {{ relation }}
    {% endfor %}
    {% if accepted %}
    UNION ALL SELECT left_id, block, right_id, NULL FROM {{ accepted }}
    {% endif %}
) AS either
GROUP BY left_id, block, right_id
{% else %}
SELECT left_id, block, right_id, crowding FROM keyed
{% endif %}
{% endcall %}
{% endmacro %}
