{% macro unsupported() %}
    {%- do exceptions.raise_compiler_error("linkorgs runs on dbt-duckdb and dbt-postgres, not on dbt-" ~ target.type ~ ".") -%}
{% endmacro %}
