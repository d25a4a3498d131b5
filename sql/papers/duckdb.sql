{#- What DuckDB supplies to the papers' templates. -#}

{% macro lower_without_punctuation(text) -%}
{% set ascii %}regexp_replace(lower({{ text }}), '\pP+', '', 'g'){% endset %}
{% set other %}regexp_replace(regexp_replace(lower(nfc_normalize({{ text }})), '\pP+', '', 'g'), '\pZ', ' ', 'g'){% endset %}
CASE WHEN {{ primitives.is_ascii(text) }} THEN {{ ascii }} ELSE {{ other }} END
{%- endmacro %}

{#- A text's set of hashed q-grams. One shorter than q is its own q-gram. For the measure `qgram` a repeat is another member. -#}
{% macro gram_set(text, q, measure) -%}
{% set grams %}list_transform(range(1, greatest(length({{ text }}) - {{ q }}, 0) + 2), lambda start: {{ primitives.key_hash(0, "substr(%s, start, %s)" % (text, q)) }}){% endset %}
CASE WHEN {{ measure }} = 'qgram'
    THEN list_transform([list_sort({{ grams }})], lambda sorted:
        list_transform(sorted, lambda gram, place: {{ primitives.key_hash("place - list_position(sorted, gram)", "gram") }}))[1]
    ELSE list_distinct({{ grams }})
END
{%- endmacro %}

{#- Rows of (id, grams, size, bitmap), with the q-grams in the order of `commonness`. -#}
{% macro gram_points(texts, q, measure, buckets) %}
SELECT id, list_sort(list(coalesce(rank, 0) | (gram & {{ 2 ** 56 - 1 }}))) AS grams, count(*) AS size,
    {low: bit_or(CAST(gram & 64 = 0 AS ubigint) << CAST(gram & 63 AS ubigint)), high: bit_or(CAST(gram & 64 > 0 AS ubigint) << CAST(gram & 63 AS ubigint))} AS bitmap
FROM (SELECT id, unnest({{ gram_set("plain", q, measure) }}) AS gram FROM {{ texts }})
LEFT JOIN commonness ON bucket = gram & {{ buckets - 1 }}
GROUP BY id
{% endmacro %}

{% macro differing_bits(a, b) %}(CAST(bit_count(xor({{ a }}.low, {{ b }}.low)) AS int) + bit_count(xor({{ a }}.high, {{ b }}.high))){% endmacro %}
{% macro shared_count(a, b) %}len(list_intersect({{ a }}, {{ b }})){% endmacro %}
