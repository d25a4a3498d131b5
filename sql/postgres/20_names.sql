{#- The functions of one name. -#}
{% from "matching/embedding.sql" import name_vectors, tokens %}
{% from "matching/explain.sql" import resolutions %}
{% from "matching/join.sql" import described %}
{% from "matching/normalize.sql" import forms %}
{% from "postgres/_functions.sql" import check_length, one_name, small_settings %}
{% from "schema/_roles.sql" import is_held %}

CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}linkorgs_normalize(name text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE {{ small_settings() }} AS $body$
#variable_conflict use_column
BEGIN
    {{ check_length("$1", max_name_length) }}
    RETURN (SELECT core FROM ({{ forms(one_name("$1"), settings.rules) }}) AS form);
END
$body$;

-- A heavy encoder cannot run in SQL, so its vectors are those that `linkorgs embed` stored.
CREATE OR REPLACE FUNCTION linkorgs.stored_vector(name text, encoder text) RETURNS {{ vector_schema }}.vector
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE {{ small_settings() }} AS $body$
DECLARE
    stored {{ vector_schema }}.vector := (
        SELECT e.vector FROM linkorgs.embeddings AS e
        WHERE e.name = {{ primitives.as_stored("$1") }} AND e.encoder = {{ primitives.as_stored("$2") }}
            AND (e.stored_by IS NULL OR {{ is_held("e.stored_by") }})
        LIMIT 1
    );
BEGIN
    IF stored IS NULL THEN
        RAISE no_data_found USING MESSAGE = format(
            '%L has not been embedded by the active model; run `linkorgs embed TABLE.COLUMN`', left($1, 60));
    END IF;
    RETURN stored;
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}linkorgs_embed(name text) RETURNS {{ vector_schema }}.vector
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE {{ small_settings() }} AS $body$
#variable_conflict use_column
BEGIN
    {{ check_length("$1", max_name_length) }}
    RETURN (
        WITH forms AS ({{ forms(one_name("$1"), settings.rules) }})
        {% if settings.heavy_encoder is defined %}
        SELECT {{ primitives.heavy_vector("name", settings.heavy_encoder.identity) }} FROM forms WHERE core <> ''
        {% else %}
        , tokens AS ({{ tokens("forms") }})
        SELECT CAST(ARRAY(SELECT entry / size FROM unnest(CAST(vector AS real[])) AS entry) AS {{ vector_schema }}.vector)
        FROM (
            SELECT vector, greatest({{ primitives.vector_length("vector") }}, 1) AS size
            FROM ({{ name_vectors("tokens") }}) AS summed {{ primitives.evaluate_once }}
        ) AS measured
        {% endif %}
    );
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}linkorgs_resolve(name text)
RETURNS TABLE (cluster_id bigint, canonical_name text, url text, probability float8)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 2 {{ small_settings() }} AS $body$
#variable_conflict use_column
BEGIN
    {{ check_length("$1", max_name_length) }}
    RETURN QUERY
    WITH {{ described("", one_name("$1"), settings) }} resolved AS ({{ resolutions() }})
    SELECT cluster_id, canonical_name, url, probability FROM resolved ORDER BY probability DESC, cluster_id;
END
$body$;
