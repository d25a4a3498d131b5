{#- Postgres's search by embedding. It is exact, except among the aliases that `linkorgs embed` has indexed. -#}
{% from "matching/embedding.sql" import name_vectors, tokens %}
{% from "matching/normalize.sql" import forms %}
{% from "papers/measures.sql" import embedding_distance, least_cosine, loosened %}
{% from "papers/postgres.sql" import at_most %}

{#- About two minutes' work. -#}
{% set MAX_COMPARISONS = 1000000000 %}
{% set TOO_MANY = "an exact search by embedding would compare more than the limit of {:,} pairs; run `linkorgs embed` for the directory, or use `linkorgs match`".format(MAX_COMPARISONS) %}
{#- As many as an HNSW index returns at pgvector's default ef_search. -#}
{% set NEAREST_ALIASES = 40 %}

{% macro prepare(options) %}{% endmacro %}

{#- Defines <texts>_points (id, vector). -#}
{% macro points(texts, options) %}
{% set name, settings = texts ~ "_points", options.settings %}
{% call primitives.step(name ~ "_forms") %}{{ forms("(SELECT id, %s AS name FROM %s) AS named" % (primitives.bytewise("name"), texts), settings.rules) }}{% endcall %}
{% if settings.heavy_encoder is defined %}
{% call primitives.step(name) %}
SELECT id, {{ primitives.heavy_vector("name", settings.heavy_encoder.identity) }} AS vector FROM {{ name }}_forms WHERE core <> ''
{% endcall %}
{% else %}
{% call primitives.step(name ~ "_tokens") %}{{ tokens(name ~ "_forms") }}{% endcall %}
{% call primitives.step(name) %}{{ name_vectors(name ~ "_tokens") }}{% endcall %}
{% endif %}
{% endmacro %}

{#- Rows of (left_id, right_id, distance) for `pairs` of the texts `lefts` and `rights`. -#}
{% macro distances(pairs, lefts, rights, options) %}
SELECT left_id, right_id, {{ embedding_distance(primitives.cosine("l.vector", "r.vector")) }} AS distance
FROM {{ pairs }} JOIN {{ lefts }}_points AS l ON l.id = left_id JOIN {{ rights }}_points AS r ON r.id = right_id
{% endmacro %}

{#- Defines `name` (left_id, right_id, distance): every pair within `cut_off`. -#}
{% macro search(name, lefts, rights, cut_off, options, limits) %}
{% call primitives.step(name ~ "_candidates") %}
SELECT l.id AS left_id, r.id AS right_id, {{ embedding_distance(primitives.cosine("l.vector", "r.vector")) }} AS distance
FROM {{ lefts }}_points AS l, {{ rights }}_points AS r
WHERE {{ vector_schema }}.cosine_distance(l.vector, r.vector) <= (SELECT 1 - {{ least_cosine(cut_off) }})
    AND {{ at_most("(SELECT count(*) FROM %s) * (SELECT count(*) FROM %s)" % (lefts, rights), MAX_COMPARISONS, TOO_MANY) }}
LIMIT {{ limits.pairs + 1 }}
{% endcall %}
{% call primitives.step(name) %}
SELECT * FROM {{ name }}_candidates
WHERE distance <= (SELECT {{ loosened(cut_off) }})
    AND {{ at_most("SELECT count(*) FROM %s_candidates" % name, limits.pairs, limits.too_many_pairs) }}
{% endcall %}
{% endmacro %}

{#- Defines `first_near`, for the directory. An alias that was loaded since `linkorgs embed` ran is still found. -#}
{% macro directory_search(lefts, cut_off, options, limits) %}
{% set stored = "linkorgs.embeddings WHERE encoder = %s AND stored_by IS NULL" % options.encoder | literal %}
{% set indexed = "CAST(vector AS %s.vector(%s))" % (vector_schema, options.dimensions) %}
{% call primitives.step("unindexed") %}
SELECT * FROM first_aliases AS a WHERE NOT EXISTS (SELECT FROM {{ stored }} AND name = a.name)
{% endcall %}
{{ points("unindexed", options) }}
{{ search("unindexed_near", lefts, "unindexed", cut_off, options, limits) }}

{% call primitives.step("indexed_near") %}
SELECT l.id AS left_id, nearest.name, {{ embedding_distance(primitives.cosine("l.vector", "nearest.vector")) }} AS distance
FROM {{ lefts }}_points AS l, LATERAL (
    SELECT name, vector FROM {{ stored }}
    ORDER BY {{ indexed }} OPERATOR({{ vector_schema }}.<=>) l.vector LIMIT {{ NEAREST_ALIASES }}
) AS nearest
WHERE EXISTS (SELECT FROM {{ stored }})
{% endcall %}

{% call primitives.step("first_near") %}
SELECT * FROM unindexed_near
UNION ALL
SELECT left_id, a.id, distance FROM indexed_near JOIN first_aliases AS a USING (name)
WHERE distance <= (SELECT {{ loosened(cut_off) }})
{% endcall %}
{% endmacro %}
