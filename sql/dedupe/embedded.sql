{#- Groups the names of `counted_rows`, whose join with themselves the workspace has just scored. -#}
{% from "dedupe/groups.sql" import conflict_report, groups %}
{% if result == "groups" %}
{{ groups("counted_rows", "all_scores", blocked, overridden, "NULL" if min_confidence is none else min_confidence) }}
SELECT name, block, group_id, canonical_name FROM groups ORDER BY group_id, name, block
{% else %}
{{ conflict_report() }}
{% endif %}
