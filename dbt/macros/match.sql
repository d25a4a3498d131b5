{% macro match(a, b) -%}
    {{ linkorgs.function_name("linkorgs_match") }}(cast({{ a }} as text), cast({{ b }} as text))
{%- endmacro %}
