{#- Scores the rows of `given` (position, a, b) and returns one `result` a row, in order. -#}
{% from "matching/explain.sql" import explanations %}
{% from "matching/join.sql" import described %}
{% from "matching/probability.sql" import probabilities %}
{% from "matching/profile.sql" import profile %}
{% from "matching/signals.sql" import signals %}
{% call primitives.step("given_ids") %}
SELECT position, {{ primitives.name_id("a") }} AS left_id, {{ primitives.name_id("b") }} AS right_id FROM given
{% endcall %}
{% set names %}(SELECT {{ primitives.name_id("name") }} AS id, name FROM (SELECT a AS name FROM given UNION SELECT b FROM given) WHERE name IS NOT NULL){% endset %}
{{ described("", names, settings) }}
{{ profile("forms", "memberships") }}
{% call primitives.step("pairs") %}SELECT DISTINCT left_id, right_id FROM given_ids{% endcall %}
{{ signals("pairs", "memberships") }}
{% if result == "signals" %}
SELECT g.position, s.* FROM given_ids AS g JOIN signals AS s USING (left_id, right_id) ORDER BY g.position
{% else %}
{{ probabilities(settings) }}
{% if result == "explanation" %}
SELECT CAST(e.explanation AS text) AS result
FROM given_ids AS g LEFT JOIN ({{ explanations("pairs", settings) }}) AS e USING (left_id, right_id)
{% else %}
SELECT CASE WHEN g.left_id IS NOT NULL AND g.right_id IS NOT NULL THEN coalesce(p.probability, 0) END AS result
FROM given_ids AS g LEFT JOIN probabilities AS p USING (left_id, right_id)
{% endif %}
ORDER BY g.position
{% endif %}
