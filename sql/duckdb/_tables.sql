{#- What the stored macros and Python's have in common: their signatures, and how they read a user's table. -#}
{% from "options.sql" import DEDUPE_PARAMETERS, JOIN_PARAMETERS, signature %}

{% set JOIN = "linkorgs_join(left_table, left_column, right_table, right_column, %s)" % signature(JOIN_PARAMETERS) %}
{% set DEDUPE = "linkorgs_dedupe(source_table, source_column, %s)" % signature(DEDUPE_PARAMETERS) %}
{% set DISTANCE = "linkorgs_distance(a, b, measure := '%s', q := %d)" % (known.DEFAULT_MEASURE, known.DEFAULT_Q) %}

{#- A query for the rows that the parameters <side>_table, <side>_column and <side>_<role> name. -#}
{% macro side_rows(side) -%}
SELECT name COLLATE "C" AS name{% for role in known.ROLES %}, {{ role }} COLLATE "C" AS {{ role }}{% endfor %}

FROM (
    SELECT CAST(COLUMNS([{{ side }}_column]) AS text)
        {% for role in known.ROLES %}
        , CASE WHEN {{ side }}_{{ role }} IS NOT NULL THEN {{ primitives.as_text("COLUMNS([coalesce(%s_%s, %s_column)])" % (side, role, side)) }} END
        {% endfor %}
    FROM query_table({{ side }}_table)
) AS given (name, {{ known.ROLES | join(", ") }})
{%- endmacro %}
