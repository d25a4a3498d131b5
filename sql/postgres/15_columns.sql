{#- Finding and reading a user's column. What touches it keeps the caller's search_path and settings, so
    that a name means what it would in the caller's own query. Arguments are only ever looked up in the catalog. -#}
{% from "postgres/_functions.sql" import check_length, fixed_settings %}
{% from "postgres/_stored.sql" import is_current %}
{% from "schema/_roles.sql" import is_held, is_own %}

-- A name is read as SQL would read it, and failing that exactly as it is written.
CREATE OR REPLACE FUNCTION linkorgs.find_table(source_table text) RETURNS regclass
LANGUAGE plpgsql STABLE AS $body$
DECLARE
    parts text[];
    relation regclass;
BEGIN
    BEGIN
        parts := parse_ident(source_table);
    EXCEPTION WHEN invalid_parameter_value THEN
        parts := ARRAY[source_table];
    END;
    IF cardinality(parts) = 3 AND parts[1] = current_database() THEN
        parts := parts[2:];
    END IF;
    IF cardinality(parts) <= 2 THEN
        relation := coalesce(
            to_regclass(concat_ws('.', quote_ident(parts[1]), quote_ident(parts[2]))), to_regclass(quote_ident(source_table)));
    END IF;
    IF NOT EXISTS (SELECT FROM pg_catalog.pg_class WHERE oid = relation AND relkind IN ('r', 'p', 'v', 'm', 'f')) THEN
        RAISE undefined_table USING MESSAGE = format('the database has no table or view named %L', source_table);
    END IF;
    RETURN relation;
END
$body$;

-- The column of that exact name, or else the only one that differs from it in letter case or by quotes.
CREATE OR REPLACE FUNCTION linkorgs.find_column(relation regclass, source_column text) RETURNS text
LANGUAGE plpgsql STABLE AS $body$
DECLARE
    wanted text COLLATE "C" := source_column;
    columns text[] COLLATE "C" := ARRAY(
        SELECT attname::text FROM pg_catalog.pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped ORDER BY attnum);
    alike text[] := ARRAY(
        SELECT name FROM unnest(columns) AS name WHERE lower(name) = lower(wanted) OR wanted = '"' || replace(name, '"', '""') || '"');
BEGIN
    IF wanted = ANY(columns) THEN
        RETURN wanted;
    ELSIF cardinality(alike) = 1 THEN
        RETURN alike[1];
    END IF;
    RAISE undefined_column USING
        MESSAGE = format('%s has no column %L; it has %s', relation, source_column, array_to_string(columns, ', '));
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.qualified_name(relation regclass) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
RETURN (pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, relation, 0)).identity;

-- The caller's own stored profiles of a column, or else those of a role that it belongs to. Only current ones.
CREATE OR REPLACE FUNCTION linkorgs.find_prepared(relation regclass, source_column text) RETURNS linkorgs.prepared_columns
LANGUAGE plpgsql STABLE {{ fixed_settings() }} AS $body$
BEGIN
    RETURN (
        SELECT c FROM linkorgs.prepared_columns AS c
        WHERE c.source_table = linkorgs.qualified_name(relation) AND c.source_column = {{ primitives.as_stored("$2") }}
            AND {{ is_current("c") }} AND {{ is_held("c.stored_by") }}
        ORDER BY {{ is_own("c.stored_by") }} DESC, c.prepared_at DESC NULLS LAST
        LIMIT 1
    );
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.check_names(names text[]) RETURNS void
LANGUAGE plpgsql IMMUTABLE AS $body$
DECLARE
    overlong text := (
        SELECT name FROM (SELECT unnest(names) AS name) AS listed
        WHERE octet_length(name) > {{ max_name_length }} AND length(name) > {{ max_name_length }} LIMIT 1);
BEGIN
    {{ check_length("overlong", max_name_length) }}
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.read_side(
    source_table text, source_column text, block_column text DEFAULT NULL, url_column text DEFAULT NULL
) RETURNS linkorgs.side
LANGUAGE plpgsql STABLE SET work_mem = '128MB' AS $body$
DECLARE
    relation regclass := linkorgs.find_table(source_table);
    name_column text := linkorgs.find_column(relation, source_column);
    as_text constant text := 'CAST(source.%I AS text) COLLATE "C"';
    side linkorgs.side;
BEGIN
    EXECUTE format(
        'SELECT array_agg(name), array_agg(block) FILTER (WHERE $1), array_agg(url) FILTER (WHERE $2)
        FROM (SELECT DISTINCT %s AS name, %s AS block, %s AS url FROM %s AS source) AS given WHERE name IS NOT NULL',
        format(as_text, name_column),
        {% for column in ["block_column", "url_column"] %}
        CASE WHEN {{ column }} IS NULL THEN 'NULL::text' ELSE format(as_text, linkorgs.find_column(relation, {{ column }})) END,
        {% endfor %}
        relation)
    INTO side.names, side.blocks, side.urls USING block_column IS NOT NULL, url_column IS NOT NULL;
    PERFORM linkorgs.check_names(side.names);
    side.prepared := (linkorgs.find_prepared(relation, name_column)).column_id;
    RETURN side;
END
$body$;
