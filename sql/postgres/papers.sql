{#- linkorgs_distance, and the join by the papers' algorithms. -#}
{% from "results.sql" import LINK_ORDER, LINK_TYPES %}
{% from "options.sql" import MEASURE, packed %}
{% from "papers/measures.sql" import embedding_distance %}
{% from "papers/pipeline.sql" import for_papers %}
{% from "papers/text.sql" import gram_set, plain, set_distance %}
{% from "papers/vector_search.sql" import points %}
{% from "postgres/_functions.sql" import SIDE_INPUTS, check_length, fixed_settings, table_function %}

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_distance(
    a text, b text, measure text DEFAULT '{{ known.DEFAULT_MEASURE }}', q integer DEFAULT {{ known.DEFAULT_Q }}
) RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE {{ fixed_settings() }} SET plan_cache_mode = force_generic_plan AS $body$
DECLARE
    a_grams bigint[];
    b_grams bigint[];
    options linkorgs.join_options;
BEGIN
    IF measure NOT IN ({{ known.GRAM_MEASURES | map("literal") | join(", ") }}) OR q <> {{ known.DEFAULT_Q }} THEN
        options := linkorgs.checked({{ packed({"algorithm": "'fuzzy'", "measure": "measure", "q": "nullif(q, %d)" % known.DEFAULT_Q}) }});
    END IF;
    {% for name in ["a", "b"] %}
    {{ check_length(name) }}
    {{ name }} := {{ plain(primitives.bytewise(name)) }};
    {{ name }}_grams := {{ gram_set(primitives.bytewise(name), "q", "measure") }};
    {% endfor %}
    RETURN {{ set_distance("a_grams", "b_grams", "measure") }};
END
$body$;

{#- The aliases that `linkorgs embed` has indexed are searched through that index, and the others exactly. -#}
{% set heavy = settings.heavy_encoder | default({}) %}
{% set indexed = "linkorgs.embeddings WHERE encoder = %s AND stored_by IS NULL AND %s = 'embedding'" % (heavy.identity | default(model_version) | literal, MEASURE) %}
{#- As many as an HNSW index returns at pgvector's default ef_search. -#}
{% set NEAREST_ALIASES = 40 %}
{% set indexed_near %}
SELECT left_id, a.id, distance
FROM (
    WITH {{ points("left", "(SELECT * FROM first_texts WHERE EXISTS (SELECT FROM %s))" % indexed, settings) }}
    SELECT l.id AS left_id, r.name, {{ embedding_distance(primitives.cosine("l.vector", "r.vector")) }} AS distance
    FROM left_points AS l, LATERAL (
        SELECT name, vector FROM {{ indexed }}
        ORDER BY CAST(vector AS {{ vector_schema }}.vector({{ heavy.dimensions | default(128) }})) OPERATOR({{ vector_schema }}.<=>) l.vector
        LIMIT {{ NEAREST_ALIASES }}
    ) AS r
) AS nearest
JOIN first_aliases AS a ON a.name = {{ primitives.bytewise("nearest.name") }}
{% endset %}
{% set steps = (for_papers(settings, ["grams", "vectors"]) | steps).using(**SIDE_INPUTS) %}
{% set steps = steps.using(first_searched=steps.first_searched.query ~ " AND NOT EXISTS (SELECT FROM %s AND embeddings.name = %s)" % (
    indexed, primitives.as_stored("first_aliases.name"))).adding(first_near=indexed_near) %}

{{ table_function("papers_join", "options linkorgs.join_options", "TABLE (%s)" % LINK_TYPES, steps.statement("SELECT * FROM links " ~ LINK_ORDER)) }}
