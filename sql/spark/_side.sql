{% from "matching/join.sql" import described, distinct_names %}

{#- From <side>_rows, defines that side's names, blocks, websites, forms and memberships. -#}
{% macro read_side(side, settings, blocked, websites, sources) %}
{% set chosen = "CAST([%s] AS text[])" % sources | map("literal") | join(", ") if sources is not none else none %}
{{ distinct_names(side, side ~ "_rows", blocked, websites) }}
{{ described(side ~ "_", side ~ "_names", settings, chosen) }}
{% endmacro %}
