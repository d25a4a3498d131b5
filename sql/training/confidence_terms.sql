{#- The confidence formula's terms for each row of `all_scores`, with its `place` and its `label`. -#}
{% from "matching/confidence.sql" import estimated_share, terms, with_rivals %}
SELECT place, label, {{ terms("share") }}
FROM ({{ with_rivals("all_scores") }}), (SELECT {{ estimated_share("all_scores", left_count) }} AS share)
ORDER BY left_id, place
