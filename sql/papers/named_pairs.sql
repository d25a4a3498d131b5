SELECT left_id, right_id, l.name AS a, r.name AS b
FROM {{ pairs }} JOIN left_texts AS l ON l.id = left_id JOIN right_texts AS r ON r.id = right_id
