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
{% macro _grams(text, q, measure) %}
{% set gram = "substr(%s, start, %s)" % (text, q) %}
{% set starts = "(SELECT generate_series(1, greatest(length(%s) - %s, 0) + 1) AS start) AS starts" % (text, q) %}
SELECT {{ primitives.key_hash(1, gram) }} AS gram FROM {{ starts }} WHERE {{ measure }} <> 'qgram'
UNION ALL
SELECT {{ primitives.key_hash("row_number() OVER (PARTITION BY %s)" % gram, gram) }} FROM {{ starts }} WHERE {{ measure }} = 'qgram'
{% endmacro %}

{% macro gram_set(text, q, measure) %}ARRAY(SELECT DISTINCT gram FROM ({{ _grams(text, q, measure) }}) AS cut){% endmacro %}

{#- Rows of (id, grams, size, bitmap), with the q-grams in the order of `commonness`. -#}
{% macro gram_points(texts, q, measure, buckets) %}
{% set ranks = "(SELECT array_agg(coalesce(rank, 0) ORDER BY bucket) FROM generate_series(0, %d) AS bucket LEFT JOIN commonness USING (bucket))" % (buckets - 1) %}
SELECT id, grams, cardinality(grams) AS size,
    (SELECT bit_or(CAST(B'1' AS bit(256)) >> CAST(gram & 255 AS int)) FROM (SELECT unnest(grams) AS gram) AS each_gram) AS bitmap
FROM (
    SELECT id, ARRAY(
        SELECT DISTINCT {{ ranks }}[(gram & {{ buckets - 1 }}) + 1] | (gram & {{ 2 ** 56 - 1 }})
        FROM ({{ _grams("plain", q, measure) }} {{ primitives.evaluate_once }}) AS cut
        ORDER BY 1
    ) AS grams
    FROM {{ texts }} AS texts {{ primitives.evaluate_once }}
) AS sorted
{% endmacro %}

{% macro differing_bits(a, b) %}bit_count({{ a }} # {{ b }}){% endmacro %}
{% macro shared_count(a, b) %}(SELECT count(*) FROM (SELECT unnest({{ a }}) AS gram) AS each_gram WHERE gram = ANY({{ b }})){% endmacro %}
