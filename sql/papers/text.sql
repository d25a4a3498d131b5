{#- The papers' plain preprocessing. -#}
{% from "papers/measures.sql" import gram_distance %}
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

{#- linkorgs_distance by a q-gram measure, from the two names' `gram_set`s. -#}
{% macro gram_set(name, q, measure) %}{{ supplied.gram_set(name, q, measure) }}{% endmacro %}
{% macro set_distance(a, b, measure) -%}
{{ gram_distance(measure, supplied.shared_count(a, b), "array_length(%s, 1)" % a, "array_length(%s, 1)" % b) }}
{%- endmacro %}
