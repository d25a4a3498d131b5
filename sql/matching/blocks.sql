{#- How two block values are compared: trimmed and without letter case. NULL when blank.
    Postgres's lower() follows the database's locale, so other alphabets go through the model's folds. -#}
{% macro block_key(value) -%}
{% set text = "CAST(" ~ value ~ " AS text)" %}
nullif(trim(CASE WHEN {{ primitives.is_ascii(text) }} THEN {{ primitives.lower_ascii(text) }} ELSE {{ primitives.fold(text) }} END), '')
{%- endmacro %}
