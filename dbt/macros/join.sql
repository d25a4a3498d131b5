{% macro join(left, left_column, right, right_column) -%}
    {%- set sides = [linkorgs.table_name(left), left_column, linkorgs.table_name(right), right_column] -%}
    {{ linkorgs.function_call("linkorgs_join", sides, kwargs) }}
{%- endmacro %}
