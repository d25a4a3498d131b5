{% macro literal(value) -%}
    {%- if value is none -%}
        null
    {%- elif value is number -%}
        {{ value }}
    {%- elif value is string -%}
        '{{ value | replace("'", "''") }}'
    {%- else -%}
        cast(array[{% for item in value %}{{ linkorgs.literal(item) }}{{ ", " if not loop.last }}{% endfor %}] as text[])
    {%- endif -%}
{%- endmacro %}
