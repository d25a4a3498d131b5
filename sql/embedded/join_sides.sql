{#- The part of a join that is done once, from the tables `left_rows` and `right_rows`. Returns their sizes. -#}
{% from "matching/candidates.sql" import index_keys, within_search_budget %}
{% from "matching/join.sql" import described, distinct_names, side_keys %}
{% from "matching/overrides.sql" import decisions %}
{% set chosen = "CAST([%s] AS text[])" % sources | map("literal") | join(", ") if sources is not none else none %}
{% for side in ["left", "right"] %}
{{ distinct_names(side, side ~ "_rows", blocked, websites) }}
DROP TABLE {{ side }}_rows;
{{ described(side ~ "_", side ~ "_names", settings, chosen) }}
{{ side_keys(side, websites) }}
{% endfor %}
{{ index_keys("left_keys", "right_keys", "right_blocks", blocked) }}
{% if overridden %}{{ decisions("overrides", "left_blocks", "right_blocks") }}{% endif %}

SELECT left_count, {{ within_search_budget("left_count", "right_count") }} AS searched
FROM (SELECT count(*) AS left_count FROM left_blocks WHERE id IN (SELECT id FROM left_forms WHERE core <> '')),
    (SELECT count(*) AS right_count FROM right_blocks)
