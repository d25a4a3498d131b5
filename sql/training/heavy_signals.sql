{#- For a join under a heavy model: what its mix reads of each candidate, and whether the
    default would have weighed that pair by itself. -#}
{% from "matching/heavy.sql" import STATIC_LIMIT %}
SELECT l.name AS left_name, r.name AS right_name, h.bounded, h.cosine, h.other_script,
    h.bounded = -{{ STATIC_LIMIT }} AS ruled_out, d.left_id IS NOT NULL AS by_default
FROM heavy_signals AS h
JOIN left_names AS l ON l.id = h.left_id
JOIN right_names AS r ON r.id = h.right_id
LEFT JOIN (SELECT left_id, right_id FROM keyed UNION SELECT left_id, right_id FROM neighbours) AS d
    ON d.left_id = h.left_id AND d.right_id = h.right_id
WHERE h.reason IS DISTINCT FROM 'same name'
ORDER BY h.left_id, h.right_id
