{#- One `result` of the join that the workspace has just scored. -#}
{% import "links/scored.sql" as scored %}
{% if result == "names" %}
{{ scored.new_names() }}
{% elif result == "scores" %}
{{ scored.new_scores("all_scores", keep, overridden) }}
{% elif result == "totals" %}
{{ scored.new_totals("all_scores", searched) }}
{% endif %}
