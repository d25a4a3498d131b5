{#- A reader sees the model's tables as of its snapshot, but functions as they are now. So a function whose text
    depends on the model is defined as linkorgs.MODEL_<name>, which `init` spells with the model's version, and those of earlier models stay. This makes <name>
    itself, which calls the one for the model that the reader sees. -#}
DO $body$
DECLARE
    f record;
    call text;
BEGIN
    FOR f IN
        SELECT oid, proname, substr(proname, length('MODEL_') + 1) AS name, proretset, proisstrict, provolatile, proparallel, procost, prorows,
            (SELECT string_agg('$' || n, ', ') FROM generate_series(1, pronargs) AS n) AS inputs,
            (SELECT string_agg(quote_ident(name), ', ') FROM unnest(proargnames, proargmodes) AS a (name, mode) WHERE mode = 'o') AS outputs
        FROM pg_catalog.pg_proc WHERE pronamespace = 'linkorgs'::regnamespace AND starts_with(proname, 'MODEL_')
            AND prolang <> (SELECT oid FROM pg_catalog.pg_language WHERE lanname = 'sql') AND xmin = pg_current_xact_id()::xid
    LOOP
        -- %1$s calls this model's function. %2$s is a statement that calls any model's, and is planned each time.
        call := CASE
            WHEN f.proretset THEN $$
                IF version = '{{ model_version }}' THEN RETURN QUERY SELECT * FROM %1$s; ELSE RETURN QUERY EXECUTE %2$s; END IF;$$
            WHEN f.outputs IS NOT NULL THEN $$
                IF version = '{{ model_version }}' THEN SELECT * FROM %1$s INTO %3$s; ELSE EXECUTE %2$s INTO %3$s; END IF;$$
            ELSE $$
                IF version = '{{ model_version }}' THEN RETURN %1$s; END IF;
                DECLARE answer record; BEGIN EXECUTE %2$s INTO answer; RETURN answer.result; END;$$
        END;
        EXECUTE format(
            'CREATE OR REPLACE FUNCTION %s.%I(%s) RETURNS %s LANGUAGE plpgsql %s SET jit = off AS %L',
            CASE WHEN starts_with(f.name, 'linkorgs_') THEN {{ function_schema | literal }} ELSE 'linkorgs' END, f.name,
            pg_get_function_arguments(f.oid), pg_get_function_result(f.oid),
            concat_ws(' ',
                CASE WHEN f.provolatile <> 'v' THEN 'STABLE' END, CASE WHEN f.proisstrict THEN 'STRICT' END,
                CASE WHEN f.proparallel = 's' THEN 'PARALLEL SAFE' END, 'COST ' || f.procost, 'ROWS ' || nullif(f.prorows, 0)),
            format(
                'DECLARE version text; BEGIN SELECT model_version INTO version FROM linkorgs.state;' || call || ' END',
                format('linkorgs.%I(%s)', f.proname, f.inputs),
                format(
                    $$format('SELECT * FROM linkorgs.%%I(%s)%s', 'model_' || version || %L) $$ || coalesce(' USING ' || f.inputs, ''),
                    f.inputs, CASE WHEN NOT f.proretset AND f.outputs IS NULL THEN ' AS result' END, '_' || f.name),
                f.outputs));
    END LOOP;
END
$body$;
