{#- linkorgs_refresh: the steps of links/refresh.sql. The client calls the first and the last, and scores in between. -#}
{% import "links/refresh.sql" as refresh %}
{% from "options.sql" import of_join %}
{% from "postgres/_functions.sql" import ROWS, bulk_settings %}
{% from "schema/_roles.sql" import role_of %}
{% set this_link %}
saved linkorgs.links := (SELECT l FROM linkorgs.links AS l JOIN linkorgs_run AS run ON run.link = l.name);
options linkorgs.join_options := {{ of_join("saved.") }};
{% endset %}

CREATE OR REPLACE FUNCTION linkorgs.find_pending(link_name text, release_name text) RETURNS void
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
BEGIN
    {{ refresh.start("link_name", "release_name") }}
END
$body$;

-- It keeps the caller's search_path, so that a table's name means what it would in the caller's own query.
CREATE OR REPLACE FUNCTION linkorgs.start_refresh(link text, release text) RETURNS void
LANGUAGE plpgsql SET standard_conforming_strings = on AS $body$
DECLARE
    saved linkorgs.links;
BEGIN
    PERFORM pg_catalog.pg_advisory_xact_lock({{ job_lock }});
    SELECT * INTO saved FROM linkorgs.links AS l WHERE l.name = lower($1) COLLATE "default";
    IF NOT FOUND THEN
        RAISE undefined_object USING MESSAGE = format('there is no saved link %L', link);
    ELSIF {{ role_of("saved.owner") }} IS DISTINCT FROM current_user THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('link %s belongs to role %s; connect as that role, or SET ROLE to it',
                saved.name, coalesce({{ role_of("saved.owner") }}, saved.owner || ' (dropped)'));
    END IF;
    {{ refresh.create_tables() }}
    {% for side in known.SIDES %}
    EXECUTE 'INSERT INTO pg_temp.linkorgs_{{ side }} ' || linkorgs.side_query(
        saved.{{ side }}_table, saved.{{ side }}_column, ARRAY[{% for role in known.ROLES %}saved.{{ side }}_{{ role }}{{ ", " if not loop.last }}{% endfor %}]);
    {% endfor %}
    PERFORM linkorgs.find_pending(saved.name, release);
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.score_pending() RETURNS void
LANGUAGE plpgsql SET work_mem = '128MB' AS $body$
DECLARE
    {{ this_link }}
    lefts {{ ROWS }} := ARRAY(SELECT ROW(r.*)::linkorgs.side_rows_shape FROM (SELECT DISTINCT * FROM pg_temp.linkorgs_pending) AS r);
    rights {{ ROWS }};
BEGIN
    options := linkorgs.checked(options);
    options.searched := (SELECT searched FROM pg_temp.linkorgs_run);
    IF cardinality(lefts) = 0 THEN
        RETURN;
    END IF;
    rights := ARRAY(SELECT ROW(r.*)::linkorgs.side_rows_shape FROM (SELECT DISTINCT * FROM pg_temp.linkorgs_right) AS r);
    IF options.algorithm = 'combined' THEN
        INSERT INTO pg_temp.linkorgs_scored
        SELECT * FROM linkorgs.scored(lefts, rights, (linkorgs.find_prepared(saved.right_table, saved.right_column)).column_id, options, NULL);
    ELSE
        INSERT INTO pg_temp.linkorgs_new_matches SELECT * FROM linkorgs.papers_join(lefts, rights, options);
    END IF;
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.MODEL_finish_refresh() RETURNS text
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
DECLARE
    {{ this_link }}
    summary text;
BEGIN
    {{ refresh.finish(settings) }}
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_refresh(link text) RETURNS text
LANGUAGE plpgsql AS $body$
BEGIN
    PERFORM linkorgs.start_refresh(link, {{ release | literal }});
    PERFORM linkorgs.score_pending();
    RETURN linkorgs.finish_refresh();
END
$body$;
