{#- linkorgs_prepare: brings a column's stored profiles and keys up to date. -#}
{% from "matching/keys.sql" import name_keys %}
{% from "postgres/_functions.sql" import bulk_settings %}
{% from "postgres/_stored.sql" import COLUMN_ROWS, PARTS, bucket, digests, is_current %}
{% from "postgres/_shared.sql" import about %}
{% from "schema/_roles.sql" import is_own %}
{#- Names profiled by one statement, which holds all their vectors. -#}
{% set BATCH_NAMES = 50000 %}

-- Returns whether they are still current: each statement sees what was committed before it, a load included.
CREATE OR REPLACE FUNCTION linkorgs.MODEL_store_profiles(prepared linkorgs.prepared_columns, names text[]) RETURNS boolean
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
#variable_conflict use_column
DECLARE
    options linkorgs.join_options;
BEGIN
    {% set keys %}
    -- In order, so that a key's rows lie together.
    INSERT INTO linkorgs.stored_keys (key, id, column_id, size)
    SELECT key, id, ($1).column_id, size FROM ({{ primitives.shared(name_keys, "forms", "memberships") }}) AS keys ORDER BY key
    RETURNING id
    {% endset %}
    {% set store %}
    INSERT INTO linkorgs.stored_profiles (id, column_id, bucket, holder, directory_version, name, profile, words, memberships, is_heavy)
    SELECT id, ($1).column_id, {{ bucket("name") }}, to_regtype(($1).stored_by_key), ($1).directory_version,
        name, profile, words, memberships, {{ settings.heavy_encoder is defined }}
    FROM names
    LEFT JOIN (SELECT id, ROW(p.*)::linkorgs.profiles_shape AS profile FROM profiles AS p) AS p USING (id)
    {% for step in ["profile_words", "memberships"] %}
    LEFT JOIN (SELECT id, array_agg(ROW(part.*)::{{ primitives.shape(step) }}) AS {{ PARTS[step] }} FROM {{ step }} AS part GROUP BY id) AS of_{{ step }} USING (id)
    {% endfor %}
    WHERE (SELECT count(*) FROM new_keys) >= 0
    ORDER BY id
    {% endset %}
    {% call(steps) about("$2", settings) %}{{ steps.using(new_keys=keys).storing("names", "new_keys").statement(store) }}{% endcall %};
    RETURN {{ is_current("prepared") }};
END
$body$;

-- Keeps the profiles of these names only, and returns those that have none.
CREATE OR REPLACE FUNCTION linkorgs.keep_profiles(prepared integer, INOUT names text[], OUT removed bigint)
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
DECLARE
    gone bigint[];
BEGIN
    SELECT * INTO names, gone FROM linkorgs.changes(prepared, names, NULL);
    removed := coalesce(cardinality(gone), 0);
    IF removed > 0 THEN
        {% for table in ["stored_profiles", "stored_keys"] %}
        DELETE FROM linkorgs.{{ table }} WHERE column_id = prepared AND id IN (SELECT unnest((SELECT gone)));
        {% endfor %}
    END IF;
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
    directory_version text;
    prepared linkorgs.prepared_columns;
    listed record;
    missing record;
BEGIN
    -- The row stays locked, so two callers take turns.
    INSERT INTO linkorgs.prepared_columns AS c (source_table, source_column) VALUES (linkorgs.qualified_name(relation), name_column)
    ON CONFLICT ON CONSTRAINT one_for_a_role DO UPDATE SET digests = NULL
    RETURNING c.* INTO prepared;
    directory_version := (SELECT s.directory_version FROM linkorgs.state AS s);
    IF prepared.directory_version IS DISTINCT FROM directory_version THEN
        PERFORM linkorgs.forget_profiles(prepared.column_id);
        prepared.directory_version := directory_version;
    END IF;

    -- From one reading of the table, so that the digests are those of these very names.
    EXECUTE format($query$
        WITH listed AS MATERIALIZED ({{ COLUMN_ROWS }})
        SELECT ARRAY(SELECT DISTINCT name FROM listed) AS names, ({{ digests("listed") }}) AS digests
    $query$, name_column, relation)
    INTO listed;
    PERFORM linkorgs.check_names(listed.names);
    missing := linkorgs.keep_profiles(prepared.column_id, listed.names);
    names := coalesce(cardinality(listed.names), 0);
    removed := missing.removed;
    added := least(coalesce(cardinality(missing.names), 0), most);
    remaining := coalesce(cardinality(missing.names), 0) - added;
    FOR batch_start IN 1..added BY {{ BATCH_NAMES }} LOOP
        {% set batch = "[batch_start:least(batch_start + %d, added)]" % (BATCH_NAMES - 1) %}
        IF NOT linkorgs.store_profiles(prepared, missing.names{{ batch }}) THEN
            RAISE serialization_failure USING MESSAGE = 'the directory changed while names were being prepared; run this again';
        END IF;
    END LOOP;

    UPDATE linkorgs.prepared_columns AS c
    SET directory_version = directory_version, names = names - remaining, prepared_at = now(),
        digests = CASE WHEN remaining = 0 THEN listed.digests END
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
    FOR prepared IN
        SELECT c.column_id FROM linkorgs.prepared_columns AS c
        WHERE (c.source_table, c.source_column) = (table_name, column_name) AND {{ is_own("c.stored_by") }} FOR UPDATE
    LOOP
        PERFORM linkorgs.forget_profiles(prepared);
        DELETE FROM linkorgs.prepared_columns WHERE column_id = prepared;
    END LOOP;
    RETURN FOUND;
END
$body$;
