{#- The search by embedding, in SQL. It is exact, except among the aliases that `linkorgs embed` has indexed on Postgres. -#}
{% from "matching/embedding.sql" import vectors %}
{% from "matching/normalize.sql" import forms %}
{% from "papers/measures.sql" import embedding_distance, least_cosine %}

{#- About two minutes' work. -#}
{% set MAX_COMPARISONS = 1000000000 %}
{% set TOO_MANY = "an exact search by embedding would compare more than the limit of {:,} pairs; use `linkorgs match`, or on Postgres run `linkorgs embed` for the directory".format(MAX_COMPARISONS) %}
{% set DISTANCE = embedding_distance(primitives.cosine("l.vector", "r.vector")) %}

{#- The steps up to <side>_points (id, vector). -#}
{% macro points(side, texts, settings) %}
{{ side }}_named AS (SELECT id, name FROM {{ texts }} AS texts),
{{ side }}_spelled AS MATERIALIZED ({{ primitives.shared(forms, side ~ "_named", rules=settings.rules) }}),
{{ side }}_points AS MATERIALIZED (
    {% if settings.heavy_encoder is defined %}
    SELECT id, {{ primitives.heavy_vector("name", settings.heavy_encoder.identity) }} AS vector FROM {{ side }}_spelled WHERE core <> ''
    {% else %}
    {{ primitives.shared(vectors, side ~ "_spelled") }}
    {% endif %}
)
{% endmacro %}

{% macro distances(pairs, lefts, rights, settings) %}
WITH {{ points("left", lefts, settings) }}, {{ points("right", rights, settings) }}
SELECT left_id, right_id, {{ DISTANCE }} AS distance
FROM {{ pairs }} JOIN left_points AS l ON l.id = left_id JOIN right_points AS r ON r.id = right_id
{% endmacro %}

{% macro near(lefts, rights, cut_off, settings) %}
{% set comparisons = "(SELECT count(*) FROM %s AS texts) * (SELECT count(*) FROM %s AS texts)" % (lefts, rights) %}
WITH {{ points("left", "(SELECT * FROM %s AS texts WHERE %s)" % (lefts, primitives.require("%s <= %d" % (comparisons, MAX_COMPARISONS), TOO_MANY | literal)), settings) }},
{{ points("right", rights, settings) }},
meetings AS MATERIALIZED (
    SELECT l.id AS left_id, r.id AS right_id, {{ DISTANCE }} AS distance
    FROM left_points AS l CROSS JOIN right_points AS r
    WHERE {{ primitives.cosine_distance("l.vector", "r.vector") }} <= (SELECT 1 - {{ least_cosine(cut_off) }})
    LIMIT {{ limits.MAX_PAIRS + 1 }}
)
SELECT * FROM meetings
WHERE {{ primitives.require("(SELECT count(*) FROM meetings) <= %d" % limits.MAX_PAIRS, limits.TOO_MANY_PAIRS | literal) }}
{% endmacro %}
