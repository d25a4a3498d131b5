{#- The confidence formula's terms for each row of `first_scores`, with its `place` and its `label`. -#}
{% from "matching/confidence.sql" import share, terms, with_rivals %}
SELECT place, label, {{ terms() }}
FROM ({{ with_rivals("first_scores") }}), ({{ share(left_count) }})
ORDER BY left_id, place
