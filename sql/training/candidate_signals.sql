{#- Each related candidate of a join, with its names and its signals. -#}
SELECT l.name AS left_name, r.name AS right_name, c.*, s.* EXCLUDE (left_id, right_id, twins)
FROM scores AS c
JOIN signals AS s USING (left_id, right_id)
JOIN left_names AS l ON l.id = c.left_id
JOIN right_names AS r ON r.id = c.right_id
ORDER BY c.left_id, c.right_id
