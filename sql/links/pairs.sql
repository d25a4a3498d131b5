{#- The pairs of link $1, each with its left name's strongest other candidates as three lists. -#}
{% set RIVALS = 4 %}
SELECT m.left_name, m.right_name, m.block, m.probability, m.confidence, m.reason, m.matched
    {%- for column in ["right_name", "probability", "reason"] %},
    (array_agg(s.{{ column }} ORDER BY s.place) FILTER (WHERE s.place IS NOT NULL))[1:{{ RIVALS }}] AS rival_{{ column }}
    {%- endfor %}

FROM linkorgs.saved_matches AS m
LEFT JOIN (
    SELECT *, row_number() OVER (PARTITION BY left_id, block ORDER BY evidence DESC, right_id) AS place
    FROM linkorgs.saved_scores WHERE link = $1
) AS s ON s.left_id = m.left_id AND s.block = coalesce(m.block, '') AND s.right_name <> m.right_name AND s.place <= {{ RIVALS + 1 }}
WHERE m.link = $1
GROUP BY m.left_name, m.right_name, m.block, m.probability, m.confidence, m.reason, m.matched
ORDER BY {{ primitives.bytewise("m.left_name") }}, {{ primitives.bytewise("m.block") }}, m.confidence DESC, {{ primitives.bytewise("m.right_name") }}
