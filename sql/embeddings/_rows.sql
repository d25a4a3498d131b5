{% from "schema/_roles.sql" import is_own %}

{#- A column's distinct names. `table` is quoted already. -#}
{% macro listed(table, column) %}
{% set name = "CAST(source.%s AS text)" % column | identifier %}
SELECT DISTINCT {{ primitives.bytewise(name) }} AS name FROM {{ table }} AS source WHERE {{ name }} IS NOT NULL
{% endmacro %}

{#- Whether the current `role`, or with none the directory, stored row `e` of linkorgs.embeddings. -#}
{% macro stored_by(role) %}e.stored_by IS {{ "NOT NULL AND " ~ is_own("e.stored_by") if role else "NULL" }}{% endmacro %}

{% macro own(encoder, role) %}e.encoder = {{ encoder | literal }} AND {{ stored_by(role) }}{% endmacro %}
