{#- Users' decisions. One holds whichever way round it was written; one for a block outranks a general one;
    and where two contradict each other, the rejection wins. -#}
{% from "matching/blocks.sql" import block_key %}

{#- Defines `decisions` (left_id, block, right_id, accepted) from `overrides` (left_name, right_name, block, accepted). -#}
{% macro decisions(overrides, left_blocks, right_blocks) %}
{% call primitives.step("decisions") %}
SELECT l.id AS left_id, l.block, o.right_id,
    coalesce(bool_and(CASE WHEN o.block <> '' THEN o.accepted END), bool_and(o.accepted)) AS accepted
FROM (
    {% for one, other in [("left_name", "right_name"), ("right_name", "left_name")] %}
    SELECT {{ primitives.name_id(one) }} AS left_id, {{ primitives.name_id(other) }} AS right_id,
        coalesce({{ block_key("block") }}, '') AS block, accepted
    FROM {{ overrides }}
    {{ "UNION ALL" if loop.first }}
    {% endfor %}
) AS o
JOIN {{ left_blocks }} AS l ON l.id = o.left_id AND o.block IN ('', l.block)
JOIN {{ right_blocks }} AS r ON r.id = o.right_id AND (l.block = '' OR r.block IN ('', l.block))
GROUP BY l.id, l.block, o.right_id
{% endcall %}
{% endmacro %}

{#- `scores` without the rejected pairs, and with the accepted ones ahead of any evidence. -#}
{% macro decided(scores) %}
SELECT s.left_id, s.block, s.right_id, s.right_block, s.right_core, s.right_cluster, s.crowding, s.probability,
    CASE WHEN d.accepted THEN 100 + s.probability ELSE s.evidence END AS evidence,
    CASE WHEN d.accepted THEN 'override' ELSE s.reason END AS reason
FROM {{ scores }} AS s
LEFT JOIN decisions AS d ON d.left_id = s.left_id AND d.block = s.block AND d.right_id = s.right_id
WHERE coalesce(d.accepted, s.crowding IS NOT NULL)
{% endmacro %}
