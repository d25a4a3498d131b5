INSERT INTO keys
SELECT alias_id
{% for _ in key_columns %}
    , min(key) FILTER (looseness = {{ loop.index0 }})
{% endfor %}
FROM some_aliases
JOIN some_keys ON name = alias
GROUP BY alias_id;
