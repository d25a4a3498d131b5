{#- One of our functions as this target calls it, or an error that says what the target lacks. -#}
{% macro function_name(name) %}
    {%- do return(adapter.dispatch("function_name", "linkorgs")(name) if execute else name) -%}
{% endmacro %}

{% macro default__function_name(name) %}{{ linkorgs.unsupported() }}{% endmacro %}

{% macro duckdb__function_name(name) %}
    {%- if not linkorgs.has_plugin() %}{% do linkorgs.require_setup() %}{% endif -%}
    {%- do return(name) -%}
{% endmacro %}

{% macro postgres__function_name(name) %}
    {%- do linkorgs.require_setup() -%}
    {%- do return(run_query("select quote_ident(function_schema) || '." ~ name ~ "' from linkorgs.state")[0][0]) -%}
{% endmacro %}
