{#- linkorgs_prepare: brings a column's stored profiles and keys up to date. -#}
{% from "matching/keys.sql" import name_keys %}
{% from "postgres/_functions.sql" import bulk_settings %}
{% from "postgres/_stored.sql" import PARTS, is_current, profiled %}
{#- Names profiled by one statement, which holds all their vectors. -#}
{% set BATCH_NAMES = 50000 %}

CREATE OR REPLACE FUNCTION linkorgs.store_profiles(prepared linkorgs.prepared_columns, names text[], source_rows tid[]) RETURNS void
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
#variable_conflict use_column
BEGIN
    WITH given AS (
        SELECT {{ primitives.name_id("name") }} AS id, {{ primitives.bytewise("name") }} AS name, source_row
        FROM (SELECT unnest($2) AS name, unnest($3) AS source_row) AS listed
    ),
    {{ profiled("given", settings) }}
    keys AS (
        -- In order, so that a key's rows lie together.
        INSERT INTO linkorgs.stored_keys (key, id, column_id, size)
        SELECT key, id, ($1).column_id, size FROM ({{ name_keys("forms", "memberships", "right") }}) AS keys ORDER BY key
    )
    INSERT INTO linkorgs.stored_profiles (id, column_id, source_row, stored_by, directory_version, name, profile, words, memberships)
    SELECT id, ($1).column_id, source_row, ($1).stored_by, ($1).directory_version, name, profile, words, memberships
    FROM given
    LEFT JOIN (SELECT id, ROW(p.*)::linkorgs.profile_shape AS profile FROM profiles AS p) AS p USING (id)
    {% for step, shape, column in PARTS[1:] %}
    LEFT JOIN (SELECT id, array_agg(ROW(part.*)::{{ shape }}) AS {{ column }} FROM {{ step }} AS part GROUP BY id) AS {{ step }} USING (id)
    {% endfor %}
    ORDER BY id;
    -- Each statement sees what was committed before it, so a load may have come between two.
    IF NOT {{ is_current("prepared") }} THEN
        RAISE serialization_failure USING MESSAGE = 'the directory changed while names were being prepared; run this again';
    END IF;
END
$body$;

-- Keeps the profiles of these names only, notes where each now lies, and returns those that have none.
CREATE OR REPLACE FUNCTION linkorgs.keep_profiles(
    prepared integer, INOUT names text[], INOUT source_rows tid[], OUT removed bigint
)
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
#variable_conflict use_column
BEGIN
    WITH compared AS MATERIALIZED (
        SELECT s.id, s.source_row AS stored_row, g.name, g.source_row
        FROM (SELECT unnest($2) AS name, unnest($3) AS source_row) AS g
        FULL JOIN (SELECT id, source_row FROM linkorgs.stored_profiles WHERE column_id = $1) AS s ON s.id = {{ primitives.name_id("g.name") }}
        WHERE s.id IS NULL OR g.name IS NULL OR g.source_row IS DISTINCT FROM s.source_row
    ),
    gone AS (SELECT id FROM compared WHERE name IS NULL),
    {% for table in ["stored_profiles", "stored_keys"] %}
    {{ table }} AS (DELETE FROM linkorgs.{{ table }} WHERE EXISTS (SELECT FROM gone) AND column_id = $1 AND id IN (SELECT id FROM gone)),
    {% endfor %}
    moved AS (
        UPDATE linkorgs.stored_profiles AS s SET source_row = c.source_row
        FROM compared AS c WHERE s.column_id = $1 AND s.id = c.id AND c.name IS NOT NULL
    )
    SELECT array_agg(name), array_agg(source_row), (SELECT count(*) FROM gone) INTO names, source_rows, removed
    FROM compared WHERE id IS NULL;
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.forget_profiles(prepared integer) RETURNS void
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
BEGIN
    DELETE FROM linkorgs.stored_keys WHERE column_id = prepared;
    DELETE FROM linkorgs.stored_profiles WHERE column_id = prepared;
END
$body$;

-- Stores at most `most` more names, so that `linkorgs embed` can commit as it goes.
CREATE OR REPLACE FUNCTION linkorgs.prepare_names(
    source_table text, source_column text, most integer DEFAULT NULL,
    OUT names bigint, OUT added bigint, OUT removed bigint, OUT remaining bigint
)
LANGUAGE plpgsql SET work_mem = '128MB' AS $body$
#variable_conflict use_variable
DECLARE
    relation regclass := linkorgs.find_table(source_table);
    name_column text := linkorgs.find_column(relation, source_column);
    file_node oid := linkorgs.file_node(relation);
    directory_version text := (SELECT s.directory_version FROM linkorgs.state AS s);
    prepared linkorgs.prepared_columns;
    listed record;
    missing record;
BEGIN
    -- The row stays locked, so two callers take turns.
    INSERT INTO linkorgs.prepared_columns AS c (source_table, source_column) VALUES (linkorgs.qualified_name(relation), name_column)
    ON CONFLICT ON CONSTRAINT one_for_a_role DO UPDATE SET file_node = NULL
    RETURNING c.* INTO prepared;
    IF prepared.directory_version IS DISTINCT FROM directory_version THEN
        PERFORM linkorgs.forget_profiles(prepared.column_id);
        prepared.directory_version := directory_version;
    END IF;

    EXECUTE format(
        'SELECT array_agg(name) AS names, array_agg(last_row) AS source_rows, max(last_row) AS last_row
        FROM (SELECT CAST(source.%I AS text) COLLATE "C" AS name, max(%s) AS last_row FROM %s AS source GROUP BY 1) AS given
        WHERE name IS NOT NULL',
        name_column, CASE WHEN file_node IS NULL THEN 'NULL::tid' ELSE 'source.ctid' END, relation)
    INTO listed;
    PERFORM linkorgs.check_names(listed.names);
    missing := linkorgs.keep_profiles(prepared.column_id, listed.names, listed.source_rows);
    names := coalesce(cardinality(listed.names), 0);
    removed := missing.removed;
    added := least(coalesce(cardinality(missing.names), 0), most);
    remaining := coalesce(cardinality(missing.names), 0) - added;
    FOR batch_start IN 1..added BY {{ BATCH_NAMES }} LOOP
        {% set batch = "[batch_start:least(batch_start + %d, added)]" % (BATCH_NAMES - 1) %}
        PERFORM linkorgs.store_profiles(prepared, missing.names{{ batch }}, missing.source_rows{{ batch }});
    END LOOP;

    UPDATE linkorgs.prepared_columns AS c
    SET directory_version = directory_version, names = names - remaining, prepared_at = now(),
        file_node = CASE WHEN remaining = 0 THEN file_node END, last_row = listed.last_row
    WHERE c.column_id = prepared.column_id;
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_prepare(source_table text, source_column text)
RETURNS TABLE (names bigint, added bigint, removed bigint)
LANGUAGE sql ROWS 1 AS $body$
    SELECT names, added, removed FROM linkorgs.prepare_names(source_table, source_column)
$body$;

-- Needs no table, so it also clears up after one that was dropped. Returns whether anything was stored.
CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_unprepare(source_table text, source_column text) RETURNS boolean
LANGUAGE plpgsql AS $body$
DECLARE
    table_name text := source_table;
    column_name text := source_column;
    prepared integer;
BEGIN
    BEGIN
        table_name := linkorgs.qualified_name(linkorgs.find_table(source_table));
        column_name := linkorgs.find_column(linkorgs.find_table(source_table), source_column);
    EXCEPTION WHEN undefined_table OR undefined_column THEN
        NULL;
    END;
    SELECT c.column_id INTO prepared FROM linkorgs.prepared_columns AS c
    WHERE (c.source_table, c.source_column, c.stored_by) = (table_name, column_name, {{ primitives.as_stored("quote_ident(current_user)") }})
    FOR UPDATE;
    PERFORM linkorgs.forget_profiles(prepared);
    DELETE FROM linkorgs.prepared_columns WHERE column_id = prepared;
    RETURN FOUND;
END
$body$;
