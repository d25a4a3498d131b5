{#- The graph that deduplication groups, from the steps of a column's join with itself. -#}
{% from "matching/probability.sql" import sigmoid %}

{#- A join's evidence is for being a name's one match among rivals. In a group, look-alikes are fellow members. -#}
{% set FELLOW_LOG_ODDS = 1.25 %}

{% macro blocks_agree(a, b) %}({{ a }} = {{ b }} OR {{ a }} = '' OR {{ b }} = ''){% endmacro %}

{#- Rows of (id, block, node). Names that differ only in case, punctuation or known abbreviations
    are one node, unless a decision singles one out. Blanks and placeholders are in none. -#}
{% macro members() %}
SELECT id, block, dense_rank() OVER (ORDER BY first_id, block) AS node
FROM (
    SELECT id, block, min(id) OVER (PARTITION BY spelled, block, CASE WHEN decided THEN id END) AS first_id
    FROM (
        SELECT b.id, b.block, f.spelled, f.core,
            b.id IN (SELECT left_id FROM decisions UNION SELECT right_id FROM decisions) AS decided,
            b.id IN (SELECT left_id FROM decisions WHERE accepted) AS accepted
        FROM left_blocks AS b JOIN left_forms AS f ON f.id = b.id
    ) AS named
    WHERE core <> '' OR accepted
) AS alike
{% endmacro %}

{#- Rows of (a, b, a_block, b_block, weight, accepted, rejected), each pair of nodes both ways round.
    The last two are the authority of such a decision, or 0. -#}
{% macro ties() %}
SELECT a, b, a_block, b_block, max(weight) AS weight, max(accepted) AS accepted, max(rejected) AS rejected
FROM (
    SELECT unnest(ARRAY[l.node, r.node]) AS a, unnest(ARRAY[r.node, l.node]) AS b,
        unnest(ARRAY[l.block, r.block]) AS a_block, unnest(ARRAY[r.block, l.block]) AS b_block,
        p.weight, p.accepted, p.rejected
    FROM (
        -- In whole thousandths, so that sums do not depend on their order.
        SELECT left_id, block, right_id, CAST(round(1000 * {{ sigmoid("evidence + %s" % FELLOW_LOG_ODDS) }}) AS bigint) AS weight,
            0 AS accepted, 0 AS rejected
        FROM scored
        UNION ALL SELECT left_id, block, right_id, 0, authority * CAST(any_accepted AS int), authority * CAST(NOT accepted AS int) FROM decisions
    ) AS p
    JOIN members AS l ON l.id = p.left_id AND l.block = p.block
    JOIN members AS r ON r.id = p.right_id AND {{ blocks_agree("l.block", "r.block") }}
    WHERE l.node <> r.node
) AS either_way
GROUP BY a, b, a_block, b_block
{% endmacro %}
