{#- linkorgs_refresh: the steps of links/refresh.sql, with the scoring done in the server. -#}
{% import "links/refresh.sql" as refresh %}
{% import "links/scored.sql" as scored %}
{% from "links/changes.sql" import side_rows %}
{% from "matching/candidates.sql" import CANDIDATES %}
{% from "matching/join.sql" import distinct_names %}
{% from "papers/options.sql" import check_options %}
{% from "postgres/_functions.sql" import bulk_settings, by_choice %}
{% from "schema/_roles.sql" import role_of %}
{% set options = option_rules | map(attribute="option") | unique | list %}

{% macro as_side(table, prepared) %}
(
    SELECT ROW(
        array_agg(name), array_agg(block) FILTER (WHERE saved.left_block IS NOT NULL),
        array_agg(url) FILTER (WHERE saved.left_url IS NOT NULL), {{ prepared }}
    )::linkorgs.side
    FROM (SELECT DISTINCT {{ primitives.bytewise("name") }} AS name, block, url FROM {{ table }}) AS given
)
{% endmacro %}

-- How to select a column that may be left out.
CREATE OR REPLACE FUNCTION linkorgs.quoted_column(relation regclass, source_column text) RETURNS text
LANGUAGE sql STABLE
RETURN CASE WHEN source_column IS NULL THEN 'NULL' ELSE quote_ident(linkorgs.find_column(relation, source_column)) END;

-- Fills the `linkorgs_new_*` tables from `linkorgs_pending`.
CREATE OR REPLACE FUNCTION linkorgs.score_pending(saved linkorgs.links, prepared integer) RETURNS void
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
DECLARE
    left_side linkorgs.side := {{ as_side("linkorgs_pending", "NULL") }};
    right_side linkorgs.side := {{ as_side("linkorgs_right", "prepared") }};
    keep text := saved.keep;
    searched boolean := (SELECT run.searched FROM linkorgs_run AS run);
BEGIN
    PERFORM linkorgs.check_names(left_side.names), linkorgs.check_names(right_side.names);
    IF saved.algorithm = 'combined' THEN
        EXECUTE linkorgs.scoring_steps(left_side, right_side, keep, saved.sources, searched)
        || {% call(keep) by_choice(keep=CANDIDATES | list) %}
            stored_names AS (INSERT INTO linkorgs_new_names {{ scored.new_names() }}),
            stored_scores AS (INSERT INTO linkorgs_new_scores {{ scored.new_scores("scores", keep, true) }})
            INSERT INTO linkorgs_new_totals {{ scored.new_totals("scores", "$4") }}
        {% endcall %} USING left_side, right_side, saved.sources, searched;
    ELSE
        INSERT INTO linkorgs_new_matches SELECT * FROM linkorgs.papers_join(
            left_side, right_side, keep, saved.sources, saved.algorithm, saved.measure, saved.q,
            saved.max_distance, saved.max_network_distance, saved.matches_per_name);
        WITH {{ distinct_names("left", "linkorgs_pending", true, false) }} done AS (SELECT)
        INSERT INTO linkorgs_new_names {{ scored.new_names("false") }};
    END IF;
END
$body$;

-- The steps that follow the copying of both sides.
CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}run_refresh(saved linkorgs.links, prepared integer) RETURNS text
LANGUAGE plpgsql {{ bulk_settings() }} AS $body$
DECLARE
    summary text;
BEGIN
    {{ refresh.compare("saved.name", release) }}
    LOOP
        {{ refresh.forget() }}
        IF EXISTS (SELECT FROM linkorgs_pending) THEN
            PERFORM linkorgs.score_pending(saved, prepared);
        END IF;
        {{ refresh.store() }}
        EXIT WHEN NOT (SELECT starts_over FROM linkorgs_run);
    END LOOP;
    {{ refresh.gather_scores() }}
    CASE saved.keep
    {% for keep in CANDIDATES %}
    WHEN '{{ keep }}' THEN {{ refresh.rank(settings, keep) }}
    {% endfor %}
    END CASE;
    {{ refresh.finish(settings) }}
    summary := ({{ refresh.summary() }});
    {{ refresh.drop_tables() }}
    RETURN summary;
END
$body$;

-- It keeps the caller's search_path, so that a table's name means what it would in the caller's own query.
CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_refresh(link text) RETURNS text
LANGUAGE plpgsql SET standard_conforming_strings = on AS $body$
DECLARE
    saved linkorgs.links;
    relation regclass;
    {% for option in options %}
    {{ option }} linkorgs.links.{{ option }}%TYPE;
    {% endfor %}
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
    {% for option in options %}
    {{ option }} := saved.{{ option }};
    {% endfor %}
    {{ check_options(option_rules, options) }}

    {{ refresh.create_tables() }}
    {% for side in ["left", "right"] %}
    relation := linkorgs.find_table(saved.{{ side }}_table);
    EXECUTE format(
        {{ ("INSERT INTO pg_temp.linkorgs_%s " % side ~ side_rows("%1$s", "%2$I", "%3$s", "%4$s")) | literal }},
        relation, linkorgs.find_column(relation, saved.{{ side }}_column),
        linkorgs.quoted_column(relation, saved.{{ side }}_block), linkorgs.quoted_column(relation, saved.{{ side }}_url));
    {% endfor %}
    RETURN linkorgs.run_refresh(saved, (linkorgs.find_prepared(relation, linkorgs.find_column(relation, saved.right_column))).column_id);
END
$body$;
