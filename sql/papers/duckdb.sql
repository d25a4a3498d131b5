{#- What DuckDB supplies to the papers' templates. Its searches are those of udfs/. -#}

{% macro number(value) %}CAST({{ "NULL" if value is none else "'%r'" % value }} AS float8){% endmacro %}

{% macro lower_without_punctuation(text) -%}
{% set ascii %}regexp_replace(lower({{ text }}), '\pP+', '', 'g'){% endset %}
{% set other %}regexp_replace(regexp_replace(lower(nfc_normalize({{ text }})), '\pP+', '', 'g'), '\pZ', ' ', 'g'){% endset %}
CASE WHEN {{ primitives.is_ascii(text) }} THEN {{ ascii }} ELSE {{ other }} END
{%- endmacro %}

{#- A text's set of hashed q-grams. One shorter than q is its own q-gram. For the measure `qgram` a repeat is another member. -#}
{% macro gram_set(text, q, measure) -%}
{% set grams %}list_transform(range(1, greatest(length({{ text }}) - {{ q }}, 0) + 2), lambda start: hash(substr({{ text }}, start, {{ q }}))){% endset %}
{% if measure == "qgram" %}
list_transform([list_sort({{ grams }})], lambda sorted: list_transform(sorted, lambda gram, place: hash(gram, place - list_position(sorted, gram))))[1]
{%- else %}
list_distinct({{ grams }})
{%- endif %}
{%- endmacro %}
