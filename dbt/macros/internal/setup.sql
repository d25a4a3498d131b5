{#- In a file named linkorgs.duckdb, "linkorgs" alone could mean the catalog too. -#}
{% macro own_schema() %}
    {%- do return((adapter.quote(target.database) ~ "." if target.type == "duckdb" else "") ~ "linkorgs") -%}
{% endmacro %}

{% macro require_setup() %}
    {%- if not run_query("select 1 from information_schema.tables where table_catalog = current_database()"
        ~ " and table_schema = 'linkorgs' and table_name = 'options'") -%}
        {%- do exceptions.raise_compiler_error(
            "linkorgs is not set up in this database, or by an older release. Run `linkorgs init` on it.") -%}
    {%- endif -%}
{% endmacro %}

{% macro has_plugin() %}
    {%- do return(run_query("select 1 from duckdb_functions() where function_name = 'linkorgs_python_keep_link'") | length > 0) -%}
{% endmacro %}
