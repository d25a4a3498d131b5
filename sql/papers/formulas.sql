{#- The shared formulas, one `result` at a time, for linkorgs_db/papers/spaces.py. -#}
{% from "papers/duckdb.sql" import gram_set %}
{% from "papers/measures.sql" import embedding_distance, gram_distance, least_cosine, needed_overlaps %}
{% from "papers/text.sql" import plain %}
{% set plain_pairs %}(SELECT position, {{ plain("a") }} AS a, {{ plain("b") }} AS b FROM measured){% endset %}

{% if result == "plain_pairs" %}
SELECT a, b FROM {{ plain_pairs }} ORDER BY position

{% elif result == "overlaps" %}
SELECT CASE WHEN known THEN len(list_intersect(a, b)) END AS value, len(a) AS left_size, len(b) AS right_size
FROM (
    SELECT position, p.a IS NOT NULL AND p.b IS NOT NULL AS known, {{ gram_set("p.a", q, measure | literal) }} AS a, {{ gram_set("p.b", q, measure | literal) }} AS b
    FROM {{ plain_pairs }} AS p
)
ORDER BY position

{% elif result == "gram_sets" %}
SELECT {{ gram_set("plain", q, measure | literal) }} AS grams FROM measured ORDER BY position

{% elif result == "needed_overlaps" %}
{{ needed_overlaps("left_sizes", "right_sizes", measure | literal, cut_off | literal) }}

{% elif result == "least_cosine" %}
SELECT {{ least_cosine(cut_off | literal) }} AS least_cosine

{% elif result == "distances" %}
SELECT
    {% if measure == "embedding" %}CASE WHEN value IS NOT NULL THEN {{ embedding_distance("value") }} END
    {% elif q %}{{ gram_distance(measure | literal, "value", "left_size", "right_size") }}
    {% else %}value
    {% endif %} AS distance
FROM measured ORDER BY position
{% endif %}
