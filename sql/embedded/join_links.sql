{#- Ranks `all_scores` and returns the links. -#}
{% from "matching/overrides.sql" import decided %}
{% from "matching/ranking.sql" import links, named_links %}
{{ links("(%s)" % decided("all_scores", keep) if overridden else "all_scores", settings, keep, share, min_confidence) }}
{{ named_links("left_names", "right_names") }}
ORDER BY left_name, block, confidence DESC, right_name
