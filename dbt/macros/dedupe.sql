{% macro dedupe(relation, column) -%}
    {{ linkorgs.function_call("linkorgs_dedupe", [linkorgs.table_name(relation), column], kwargs) }}
{%- endmacro %}
