{#- A left shard's `all_scores`, from `keyed` and the right rows that it needs. -#}
{% from "matching/join.sql" import needed_profiles, scored %}
{% from "matching/overrides.sql" import decisions %}
{% from "spark/_side.sql" import read_side %}
{% set accepted = "(SELECT * FROM decisions WHERE accepted)" if overridden else none %}
{{ read_side("left", settings, blocked, websites, sources) }}
{{ read_side("right", settings, blocked, websites, sources) }}
{% if overridden %}{{ decisions("overrides", "left_blocks", "right_blocks") }}{% endif %}
{{ needed_profiles("left_blocks", searched, accepted) }}
{{ scored("left_blocks", settings, blocked, websites, searched, accepted, right_count) }}
DELETE FROM right_names WHERE id NOT IN (SELECT right_id FROM scores);
ALTER TABLE scores RENAME TO all_scores
