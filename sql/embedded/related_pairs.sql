{#- Every pair of `left_given` and `right_given` (position, name) whose probability is above 0. The pairs
    tried are all those that sql/matching/signals.sql can find related, and a few more. -#}
{% from "matching/join.sql" import described %}
{% from "matching/probability.sql" import probabilities %}
{% from "matching/profile.sql" import profile %}
{% from "matching/signals.sql" import RELATED_COSINE, signals %}
{% for side in ["left", "right"] %}
{% call primitives.step(side ~ "_names") %}SELECT {{ primitives.name_id("name") }} AS id, name, position FROM {{ side }}_given{% endcall %}
{% endfor %}
{{ described("", "(SELECT id, name FROM left_names UNION SELECT id, name FROM right_names)", settings) }}
{{ profile("forms", "memberships") }}
{% for side in ["left", "right"] %}
{% call primitives.step(side ~ "_profiles") %}
SELECT id, '' AS block, vector, compact, initials, all_initials FROM profiles SEMI JOIN {{ side }}_names USING (id)
{% endcall %}
{% endfor %}

{% call primitives.step("pairs") %}
SELECT left_id, right_id FROM ({{ primitives.search("within", "(FROM left_profiles WHERE vector IS NOT NULL)",
    "(FROM right_profiles WHERE vector IS NOT NULL)", RELATED_COSINE - 0.001) }})
UNION
SELECT a.id, b.id
FROM (FROM memberships SEMI JOIN left_names USING (id)) AS a
JOIN (FROM memberships SEMI JOIN right_names USING (id)) AS b USING (cluster_id)
{% for spelled, initialled in [("left", "right"), ("right", "left")] %}
UNION
SELECT "left".id, "right".id
FROM {{ spelled }}_profiles AS "{{ spelled }}"
JOIN (SELECT id, unnest([compact, initials, all_initials]) AS compact FROM {{ initialled }}_profiles) AS "{{ initialled }}" USING (compact)
{% endfor %}
{% endcall %}
{{ signals("pairs", "memberships") }}
{{ probabilities(settings) }}
SELECT l.position AS left_position, r.position AS right_position, p.probability
FROM probabilities AS p JOIN left_names AS l ON l.id = p.left_id JOIN right_names AS r ON r.id = p.right_id
WHERE p.probability > 0
