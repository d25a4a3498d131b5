{#- One of our functions as this target calls it, or an error that says what the target lacks. -#}
{% macro function_name(name) %}
    {%- do return(adapter.dispatch("function_name", "linkorgs")(name) if execute else name) -%}
{% endmacro %}

{% macro default__function_name(name) %}{{ linkorgs.unsupported() }}{% endmacro %}

{% macro duckdb__function_name(name) %}
    {%- if not run_query("select 1 from duckdb_functions() where function_name = 'linkorgs_python_keep_link'") -%}
        {%- do exceptions.raise_compiler_error(
            "linkorgs needs its plugin. Add `plugins: [{module: linkorgs_db.dbt_plugin}]` to this target in profiles.yml.") -%}
    {%- endif -%}
    {%- do return(name) -%}
{% endmacro %}

{% macro postgres__function_name(name) %}
    {%- if not run_query("select to_regclass('linkorgs.state') is not null")[0][0] -%}
        {%- do exceptions.raise_compiler_error("linkorgs is not set up in this database. Run `linkorgs init` on it.") -%}
    {%- endif -%}
    {%- do return(run_query("select quote_ident(function_schema) || '." ~ name ~ "' from linkorgs.state")[0][0]) -%}
{% endmacro %}
