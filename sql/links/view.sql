{#- What comes and goes with a link's row. Postgres does this in a trigger, and the client does it for DuckDB. -#}

{#- Without it, a view would read with its owner's rights, past row-level security. -#}
{% set as_reader = "WITH (security_invoker)" if engine == "postgres" else "" %}

{% macro create_view(view, link) -%}
CREATE OR REPLACE VIEW linkorgs.{{ view }} {{ as_reader }} AS SELECT * FROM {{ "linkorgs." if engine == "postgres" }}matches WHERE link = {{ link }}
{%- endmacro %}

{% macro delete_rows(link) %}
{% for table in ["saved_names", "saved_scores", "saved_matches", "saved_keys"] %}
DELETE FROM linkorgs.{{ table }} WHERE link = {{ link }};
{% endfor %}
{% endmacro %}
