{#- The papers' plain preprocessing, and their q-grams. -#}
{% import "papers/" ~ engine ~ ".sql" as supplied %}

{#- Lower case, no punctuation, single spaces. Accents, symbols and legal forms all stay. -#}
{% macro plain(name) -%}
trim(regexp_replace({{ supplied.lower_without_punctuation(name) }}, '[ \t\n\r\f\v][ \t\n\r\f\v]+|[\t\n\r\f\v]', ' ', 'g'), ' ')
{%- endmacro %}

{#- Rows of (id, name, plain) for `names` (id, name). A name with nothing left is linked to nothing. -#}
{% macro texts(names) %}
SELECT * FROM (SELECT id, name, {{ plain("name") }} AS plain FROM {{ names }} {{ primitives.evaluate_once }}) AS cleaned
WHERE plain <> ''
{% endmacro %}
