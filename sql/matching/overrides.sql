{#- Users' decisions. One holds whichever way round it was written; one for a block outranks a general one;
    and where two contradict each other, the rejection wins. -#}
{% from "matching/blocks.sql" import block_key %}

{#- A decision names a spelling exactly, but for the spaces around it, which nobody can see to type. -#}
{% macro as_typed(name) -%}
trim({{ primitives.bytewise(name) }}, ' ' || chr(9) || chr(10) || chr(13) || chr(160) || chr(12288))
{%- endmacro %}

{#- Rows of (one, other, block, accepted): each of `overrides` (left_name, right_name, block, accepted), both ways round. -#}
{% macro both_ways(overrides) -%}
(
    {% for one, other in [("left_name", "right_name"), ("right_name", "left_name")] %}
    SELECT {{ as_typed(one) }} AS one, {{ as_typed(other) }} AS other, block, accepted FROM {{ overrides }}
    {{ "UNION ALL" if loop.first }}
    {% endfor %}
)
{%- endmacro %}

{#- Defines `decisions` (left_id, block, right_id, accepted, any_accepted) from `overrides`, `left_names` and
    `right_names`. The last two differ where decisions contradict each other. -#}
{% macro decisions(overrides, left_blocks, right_blocks) %}
{% call primitives.step("decisions") %}
SELECT l.id AS left_id, l.block, r.id AS right_id,
    coalesce(bool_and(CASE WHEN o.block <> '' THEN o.accepted END), bool_and(o.accepted)) AS accepted,
    coalesce(bool_or(CASE WHEN o.block <> '' THEN o.accepted END), bool_or(o.accepted)) AS any_accepted
FROM (
    SELECT one, other, coalesce({{ block_key("block") }}, '') AS block, accepted FROM {{ both_ways(overrides) }} AS given
) AS o
JOIN left_names AS one ON {{ as_typed("one.name") }} = o.one
JOIN right_names AS other ON {{ as_typed("other.name") }} = o.other
JOIN {{ left_blocks }} AS l ON l.id = one.id AND o.block IN ('', l.block)
JOIN {{ right_blocks }} AS r ON r.id = other.id AND (l.block = '' OR r.block IN ('', l.block))
GROUP BY l.id, l.block, r.id
{% endcall %}
{% endmacro %}

{#- The columns of `scores`, which saved links store. -#}
{% set SCORE_COLUMNS = "left_id, block, right_id, right_block, right_core, right_cluster, crowding, probability, evidence, reason" %}

{#- `scores` without the rejected pairs, and with the accepted ones ahead of any evidence. Where a name keeps
    all its links, that lead would sink the others, so there an accepted pair stays where it was. -#}
{% macro decided(scores, keep) %}
{% set accepted = "coalesce(CASE WHEN s.crowding IS NOT NULL THEN s.evidence END, -30)" if keep == "all" else "100 + s.probability" %}
SELECT s.left_id, s.block, s.right_id, s.right_block, s.right_core, s.right_cluster, s.crowding, s.probability,
    CASE WHEN d.accepted THEN {{ accepted }} ELSE s.evidence END AS evidence,
    CASE WHEN d.accepted THEN 'override' ELSE s.reason END AS reason
FROM {{ scores }} AS s
LEFT JOIN decisions AS d ON d.left_id = s.left_id AND d.block = s.block AND d.right_id = s.right_id
WHERE coalesce(d.accepted, s.crowding IS NOT NULL)
{% endmacro %}
