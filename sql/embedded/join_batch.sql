{#- Scores the left names in `batch`, and adds them to `all_scores`. -#}
{% from "matching/candidates.sql" import CANDIDATES, keyed_candidates %}
{% from "matching/join.sql" import needed_profiles, scored %}
{% set accepted = "(SELECT * FROM decisions WHERE accepted AND left_id IN (SELECT id FROM batch))" if overridden else none %}
{{ keyed_candidates("left_keys", "batch", blocked, CANDIDATES[keep]) }}
{{ needed_profiles("batch", searched, accepted) }}
{{ scored("batch", settings, blocked, websites, searched, accepted) }}
{% if first %}
ALTER TABLE scores RENAME TO all_scores
{% else %}
INSERT INTO all_scores FROM scores
{% endif %}
