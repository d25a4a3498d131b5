{#- The direct matches and the cut-offs. -#}
{% from "papers/measures.sql" import CUT_OFF, NETWORK_CUT_OFF, UNBOUNDED, loosened, scale %}
{% from "papers/network.sql" import DETOUR %}

{% macro sizes() %}
SELECT *,
    -- The quantile k / √(n_left · n_right), as a number of pairs.
    ceil((options).matches_per_name * sqrt(pairs) - 1e-9) AS wanted,
    CAST(least(pairs, ceil(20000 + 2 * sqrt(pairs))) AS int) AS sampled
FROM (
    SELECT lefts, rights, CAST(lefts AS float8) * rights AS pairs
    FROM (SELECT count(*) AS lefts FROM left_texts) AS l CROSS JOIN (SELECT count(*) AS rights FROM right_texts) AS r
) AS counted
{% endmacro %}

{#- Rows of `pairs`, once for each block of the left name in which the right name may be its match. -#}
{% macro in_blocks(pairs) %}
SELECT p.*, l.block, r.block AS right_block
FROM {{ pairs }} AS p
JOIN left_blocks AS l ON l.id = p.left_id
JOIN right_blocks AS r ON r.id = p.right_id
WHERE l.block = '' OR r.block IN ('', l.block)
{% endmacro %}

{#- Rows of (left_id, right_id): pairs drawn by hash, if matches_per_name is given. -#}
{% macro sample() %}
WITH drawn AS MATERIALIZED (
    SELECT draw, l.id AS left_id, r.id AS right_id
    FROM (
        SELECT draw,
            {% for side in ["left", "right"] %}
            {{ primitives.name_id("'%s' || draw" % side) }} % {{ side }}s AS {{ side }}_place{{ "," if loop.first }}
            {% endfor %}
        FROM (SELECT lefts, rights, {{ primitives.series(1, "sampled") }} AS draw FROM sizes WHERE (options).matches_per_name IS NOT NULL) AS draws
    ) AS places
    {% for side in ["left", "right"] %}
    JOIN (SELECT id, row_number() OVER (ORDER BY id) - 1 AS place FROM {{ side }}_texts) AS {{ side[0] }} ON {{ side[0] }}.place = {{ side }}_place
    {% endfor %}
)
SELECT left_id, right_id FROM (SELECT DISTINCT draw, left_id, right_id FROM ({{ in_blocks("drawn") }}) AS blocked) AS once
{% endmacro %}

{#- The `rank`-th smallest distance of `distances`, or NULL if there are fewer. -#}
{% macro _ranked(distances, rank) -%}
(
    SELECT min(distance)
    FROM (SELECT distance, row_number() OVER (ORDER BY distance) AS place FROM {{ distances }}) AS ranked CROSS JOIN sizes
    WHERE place >= {{ rank }}
)
{%- endmacro %}

{#- How far to search. The sample only bounds the quantile, five standard deviations above its estimate;
    `cut_offs` then takes the exact one. -#}
{% macro radius(settings) %}
{% set expected = "(wanted / greatest(pairs, 1) * sampled)" %}
SELECT CASE WHEN (options).matches_per_name IS NULL
    THEN coalesce((options).max_distance, {{ scale(settings, CUT_OFF) }})
    ELSE coalesce({{ _ranked("sample_distances", "%s + 5 * sqrt(%s) + 10" % (expected, expected)) }}, {{ UNBOUNDED }})
END AS radius
{% endmacro %}

{% macro allowed() %}
SELECT DISTINCT left_id, right_id, distance FROM ({{ in_blocks("near") }}) AS blocked
WHERE distance <= (SELECT {{ loosened("radius") }} FROM radius)
{% endmacro %}

{% macro cut_offs(settings) %}
-- Unless the user says otherwise, no route through the directory is longer than the direct cut-off.
SELECT direct, coalesce((options).max_network_distance, least({{ scale(settings, NETWORK_CUT_OFF) }}, direct / {{ DETOUR }})) AS network
FROM (
    SELECT CASE WHEN (options).matches_per_name IS NULL THEN radius ELSE coalesce({{ _ranked("allowed", "wanted") }}, radius) END AS direct
    FROM radius
) AS chosen
{% endmacro %}

{% macro direct() %}SELECT * FROM allowed WHERE distance <= (SELECT {{ loosened("direct") }} FROM cut_offs){% endmacro %}
