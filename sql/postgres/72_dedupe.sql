{#- linkorgs_dedupe: a column's join with itself, then dedupe/groups.sql, as one read-only statement.
    In it $4 is the column with its repeats, and $5 is `min_confidence`. -#}
{% from "dedupe/groups.sql" import conflict_report, groups %}
{% from "papers/options.sql" import check_options %}
{% from "postgres/_functions.sql" import bulk_settings, by_choice, side_rows %}
{% set columns = "name text, block text, group_id bigint, canonical_name text" %}

CREATE OR REPLACE FUNCTION linkorgs.group_names(side linkorgs.side, repeats linkorgs.side, min_confidence float8, sources text[])
RETURNS TABLE ({{ columns }})
LANGUAGE plpgsql STABLE {{ bulk_settings() }} AS $body$
DECLARE
    blocked boolean := side.blocks IS NOT NULL;
    conflicts text;
BEGIN
    FOR name, block, group_id, canonical_name, conflicts IN EXECUTE linkorgs.scoring_steps(side, side, 'all', sources)
        || {% call(blocked) by_choice(blocked=[true, false]) %}
            {{ groups("(%s)" % side_rows("$4"), "scores", blocked, true, "$5") }}
            reported AS ({{ conflict_report() }})
            SELECT name, block, group_id, canonical_name, (SELECT report FROM reported) FROM groups ORDER BY group_id, name, block
        {% endcall %}
        USING side, side, sources, repeats, min_confidence
    LOOP
        RETURN NEXT;
    END LOOP;
    IF conflicts IS NOT NULL THEN
        RAISE WARNING USING MESSAGE = conflicts;
    END IF;
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_dedupe(
    source_table text, source_column text, source_block text DEFAULT NULL, source_url text DEFAULT NULL,
    min_confidence float8 DEFAULT NULL, sources text[] DEFAULT NULL
) RETURNS TABLE ({{ columns }})
LANGUAGE plpgsql STABLE SET standard_conforming_strings = on AS $body$
DECLARE
    relation regclass := linkorgs.find_table(source_table);
    side linkorgs.side;
    repeats linkorgs.side;
BEGIN
    {{ check_options(option_rules, ["min_confidence"]) }}
    side := linkorgs.read_side(source_table, source_column, source_block, source_url);
    EXECUTE format(
        'SELECT array_agg(CAST(%I AS text)), array_agg(CAST(%s AS text)) FROM %s',
        linkorgs.find_column(relation, source_column), linkorgs.quoted_column(relation, source_block), relation
    ) INTO repeats.names, repeats.blocks;
    RETURN QUERY SELECT * FROM linkorgs.group_names(side, repeats, min_confidence, sources);
END
$body$;
