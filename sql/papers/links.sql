{#- From `direct`, `routes` and the user's `decisions` to the rows of `linkorgs_join`. -#}
{% from "matching/ranking.sql" import one_to_one %}
{% from "papers/direct.sql" import in_blocks %}
{% from "papers/measures.sql" import probability %}

{#- Defines `unmeasured` (left_id, right_id): the links whose direct distance the search did not give. -#}
{% macro unmeasured() %}
{% call primitives.step("unmeasured") %}
(SELECT left_id, right_id FROM routes UNION SELECT left_id, right_id FROM decisions WHERE accepted)
EXCEPT
SELECT left_id, right_id FROM direct
{% endcall %}
{% endmacro %}

{#- Defines `weighed`, every link that `keep` chooses among, from `other_distances` of the `unmeasured`. -#}
{% macro weighed(options) %}
{% call primitives.step("united") %}
SELECT left_id, right_id, min(direct) AS direct, min(route) AS route, bool_or(is_direct) AS is_direct
FROM (
    SELECT left_id, right_id, distance AS direct, CAST(NULL AS float8) AS route, true AS is_direct FROM direct
    UNION ALL SELECT left_id, right_id, NULL, distance, false FROM routes
    UNION ALL SELECT left_id, right_id, distance, NULL, false FROM other_distances
    UNION ALL SELECT left_id, right_id, NULL, NULL, false FROM unmeasured
) AS ways
GROUP BY left_id, right_id
{% endcall %}

{% call primitives.step("weighed") %}
SELECT *, {{ probability(options, "distance") }} AS probability
FROM (
    SELECT u.left_id, u.block, u.right_id, u.right_block, coalesce(r.plain, '') AS right_plain, u.direct,
        {{ primitives.rounded("least(u.direct, u.route)", 12) }} AS distance,
        CASE
            WHEN d.accepted THEN 'override'
            WHEN l.plain = r.plain THEN 'same name'
            WHEN NOT u.is_direct OR u.route < u.direct THEN 'directory'
            WHEN {{ options.measure }} = 'embedding' THEN 'embedding'
            ELSE 'string distance'
        END AS reason
    FROM (
        SELECT left_id, block, right_id, direct, route, is_direct, max(right_block) AS right_block
        FROM ({{ in_blocks("united") }}) AS blocked
        GROUP BY left_id, block, right_id, direct, route, is_direct
    ) AS u
    LEFT JOIN left_texts AS l ON l.id = u.left_id
    LEFT JOIN right_texts AS r ON r.id = u.right_id
    LEFT JOIN decisions AS d ON d.left_id = u.left_id AND d.block = u.block AND d.right_id = u.right_id
    WHERE coalesce(d.accepted, u.is_direct OR u.route IS NOT NULL) {{ primitives.evaluate_once }}
) AS decided
{% endcall %}
{% endmacro %}

{#- Of links at one distance, the one whose names are themselves nearest comes first. -#}
{% set STRONGEST_FIRST = "reason = 'override' DESC, distance, direct" %}

{#- Defines `links`, the rows of `weighed` to keep, with their confidence. Where a name can have only one
    match, its links compete: each gets its share of their odds, and "none of these" has odds of 1. -#}
{% macro links(keep) %}
{% if keep == "all" %}
{% call primitives.stream("links") %}SELECT *, probability AS confidence FROM weighed{% endcall %}
{% else %}
{% set odds = "round(1e6 * probability / (1.000001 - probability))" %}
{% call primitives.step("rivalled") %}
SELECT w.*, {{ odds }} / (1e6 + total.odds) AS confidence
FROM weighed AS w
JOIN (
    -- Respellings count once. Whole numbers add up alike in any order.
    SELECT left_id, block, sum(odds) AS odds
    FROM (SELECT left_id, block, max({{ odds }}) AS odds FROM weighed GROUP BY left_id, block, right_plain) AS rivals
    GROUP BY left_id, block
) AS total USING (left_id, block)
{% endcall %}

{% if keep == "best" %}
{% call primitives.stream("links") %}
SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY left_id, block ORDER BY {{ STRONGEST_FIRST }}, right_id = left_id DESC, right_id) AS place
    FROM rivalled
) AS ranked
WHERE place = 1
{% endcall %}
{% else %}
{% call primitives.step("contested") %}SELECT *, -dense_rank() OVER (ORDER BY {{ STRONGEST_FIRST }}) AS evidence FROM rivalled{% endcall %}
{% call primitives.step("assigned") %}{{ one_to_one("contested") }}{% endcall %}
{% call primitives.stream("links") %}
SELECT c.* FROM contested AS c JOIN assigned USING (left_id, block, right_id)
{% endcall %}
{% endif %}
{% endif %}
{% endmacro %}

{% macro named_links() %}
SELECT l.name AS left_name, r.name AS right_name, nullif(k.block, '') AS block, k.probability,
    CASE WHEN k.reason = 'override' THEN 1 ELSE {{ primitives.rounded("k.confidence", 6) }} END AS confidence, k.distance, k.reason
FROM links AS k
JOIN left_names AS l ON l.id = k.left_id
JOIN right_names AS r ON r.id = k.right_id
ORDER BY l.name, k.block, {{ STRONGEST_FIRST }}, r.name
{% endmacro %}
