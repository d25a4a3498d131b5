{#- A join without vector search whose right names, blocks, websites and keys are already in the workspace.
    Only the right names that become candidates are normalised again. -#}
{% from "matching/candidates.sql" import CANDIDATES, index_keys, keyed_candidates %}
{% from "matching/join.sql" import described, distinct_names, needed_profiles, scored, side_keys %}
{% from "matching/overrides.sql" import decisions %}
{% set chosen = "CAST([%s] AS text[])" % sources | map("literal") | join(", ") if sources is not none else none %}
{% set accepted = "(SELECT * FROM decisions WHERE accepted)" if overridden else none %}
{{ distinct_names("left", "left_rows", blocked, websites) }}
{{ described("left_", "left_names", settings, chosen) }}
{{ side_keys("left", websites) }}
{{ index_keys("left_keys", "right_keys", "right_blocks", blocked) }}
{% if overridden %}{{ decisions("overrides", "left_blocks", "right_blocks") }}{% endif %}
{{ keyed_candidates("left_keys", "left_blocks", blocked, CANDIDATES[keep]) }}
{% call primitives.step("right_candidates") %}
SELECT * FROM right_names
WHERE id IN (SELECT right_id FROM keyed{{ " UNION ALL SELECT right_id FROM decisions" if overridden }})
{% endcall %}
{{ described("right_", "right_candidates", settings, chosen) }}
{{ needed_profiles("left_blocks", false, accepted) }}
{{ scored("left_blocks", settings, blocked, websites, false, accepted) }}
ALTER TABLE scores RENAME TO all_scores
