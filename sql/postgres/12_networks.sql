{#- The model's networks. Postgres sets up a statement's expressions each time it runs, and those of
    PL/pgSQL once a transaction, so as functions they cost a pair far less. -#}
{% for name, network in settings.networks.items() %}
CREATE OR REPLACE FUNCTION linkorgs.{{ (of_model ~ name ~ "_network") | identifier }}(input {{ vector_schema }}.vector) RETURNS float8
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
