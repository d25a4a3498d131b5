{#- What Postgres supplies to the papers' templates, in place of DuckDB's functions. -#}

{#- lower() and the character classes follow the database's locale, so beyond ASCII a table decides. -#}
{% macro lower_without_punctuation(text) -%}
CASE WHEN {{ primitives.is_ascii(text) }}
    THEN regexp_replace({{ primitives.lower_ascii(text) }}, '[]!"#%&''()*,./:;?@[\\_{}-]+', '', 'g')
    ELSE {{ primitives.bytewise("linkorgs.lower_without_punctuation(%s)" % text) }}
END
{%- endmacro %}

{#- A query for a text's hashed q-grams, as `gram`, some of them repeated. One shorter than q is its own q-gram.
    For the measure `qgram` a repeat is another member. -#}
{% macro grams(text, q, measure) %}
{% set gram = "substr(%s, start, %s)" % (text, q) %}
{% set starts = "(SELECT generate_series(1, greatest(length(%s) - %s, 0) + 1) AS start) AS starts" % (text, q) %}
SELECT {{ primitives.key_hash(1, gram) }} AS gram FROM {{ starts }} WHERE {{ measure }} <> 'qgram'
UNION ALL
SELECT {{ primitives.key_hash("row_number() OVER (PARTITION BY %s)" % gram, gram) }} FROM {{ starts }} WHERE {{ measure }} = 'qgram'
{% endmacro %}

{% macro shared_count(a, b) %}(SELECT count(*) FROM (SELECT unnest({{ a }}) AS gram) AS each_gram WHERE gram = ANY({{ b }})){% endmacro %}

{#- True, unless it raises the error. -#}
{% macro at_most(count, limit, message) %}linkorgs.at_most(({{ count }}), {{ limit }}, {{ message | literal }}){% endmacro %}
