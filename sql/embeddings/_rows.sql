{#- A column's distinct names. `table` is quoted already. -#}
{% macro listed(table, column) %}
{% set name = "CAST(source.%s AS text)" % column | identifier %}
SELECT DISTINCT {{ primitives.bytewise(name) }} AS name FROM {{ table }} AS source WHERE {{ name }} IS NOT NULL
{% endmacro %}

{#- Whether `role`, or with none the directory, stored row `e` of linkorgs.embeddings. -#}
{% macro stored_by(role) %}stored_by {{ "= " ~ role | literal if role else "IS NULL" }}{% endmacro %}

{% macro own(encoder, role) %}e.encoder = {{ encoder | literal }} AND e.{{ stored_by(role) }}{% endmacro %}
