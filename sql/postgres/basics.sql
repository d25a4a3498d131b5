{#- What the steps and the public functions call. -#}
{% from "postgres/_functions.sql" import fixed_settings, small_settings %}
{% from "schema/_roles.sql" import is_held %}

CREATE OR REPLACE FUNCTION linkorgs.require(condition boolean, refusal text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $body$
BEGIN
    IF condition IS NOT TRUE THEN
        RAISE data_exception USING MESSAGE = refusal;
    END IF;
    RETURN true;
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.lower_without_punctuation(name text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE {{ fixed_settings() }} AS $function$
BEGIN
    RETURN array_to_string(ARRAY(
        SELECT coalesce(jsonb $json${{ plain_characters }}$json$ ->> letter, letter)
        FROM (SELECT unnest(string_to_array(normalize(name, NFC) COLLATE "C", NULL)) AS letter) AS letters
    ), '');
END
$function$;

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

-- The model's networks. Postgres sets up a statement's expressions each time it runs, and those of PL/pgSQL
-- once a transaction, so as functions they cost a pair far less.
{% for name, network in settings.networks.items() %}
CREATE OR REPLACE FUNCTION linkorgs.{{ ("MODEL_" ~ name ~ "_network") | identifier }}(input {{ vector_schema }}.vector) RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $body$
BEGIN
    RETURN {{ network.bias | float }}::float8
    {% for unit in network.units %}
        + {{ unit.output | float }}::float8 * greatest(0::float8, {{ unit.bias | float }}::float8
            + {{ vector_schema }}.inner_product(input, '{{ unit.inputs | map("float") | list }}'::{{ vector_schema }}.vector))
    {% endfor %};
END
$body$;
{% endfor %}
