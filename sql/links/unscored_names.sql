{#- The names of `left_rows`, for an algorithm that gives links without scores. -#}
{% from "links/scored.sql" import new_names %}
{% from "matching/join.sql" import distinct_names %}
{{ distinct_names("left", "left_rows", blocked, false) }}
{{ new_names("false") }}
