{#- linkorgs_join. It is one read-only statement, put together from the steps that its options call for.
    In that statement $1 and $2 are the sides, $3 is `sources`, $4 `match_share` and $5 `min_confidence`. -#}
{% from "matching/blocks.sql" import block_key %}
{% from "matching/candidates.sql" import CANDIDATES, index_keys, keyed_candidates, within_search_budget %}
{% from "matching/confidence.sql" import estimated_share %}
{% from "matching/join.sql" import described, distinct_names, needed_profiles, scored, side_keys %}
{% from "matching/keys.sql" import website_keys %}
{% from "matching/normalize.sql" import forms %}
{% from "matching/overrides.sql" import decided, decisions %}
{% from "matching/ranking.sql" import links, named_links %}
{% from "papers/options.sql" import check_options %}
{% from "postgres/_functions.sql" import bulk_settings, by_choice, side_rows %}
{% from "postgres/_stored.sql" import PARTS, stored_ids, stored_keys, stored_row, unpacked %}
{% set either = [true, false] %}
{% set accepted = "accepted_pairs" %}
{% set left_count = "(SELECT count(*) FROM left_blocks WHERE id IN (SELECT id FROM left_forms WHERE core <> ''))" %}
{% set link_columns = "left_name text, right_name text, block text, probability float8, confidence float8, distance float8, reason text" %}

-- Whether a join of these sides gets the exact vector search.
CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}is_searched(left_side linkorgs.side, right_side linkorgs.side) RETURNS boolean
LANGUAGE plpgsql STABLE {{ bulk_settings() }} AS $body$
DECLARE
    left_count integer := coalesce(cardinality(left_side.names), 0);
    right_count integer := coalesce(cardinality(right_side.names), 0);
    sample integer := 2000;
BEGIN
    -- The rows are at least as many as the names that count, so small tables need no closer look.
    IF {{ within_search_budget("left_count", "right_count") }} THEN
        RETURN true;
    END IF;
    IF right_side.blocks IS NOT NULL OR right_side.urls IS NOT NULL THEN
        SELECT count(*) INTO right_count
        FROM (SELECT DISTINCT name, {{ block_key("block") }} FROM ({{ side_rows("right_side") }}) AS given) AS counted;
    END IF;
    -- Telling placeholders from names takes time, and a part of a large table is over the budget by itself.
    LOOP
        WITH left_rows AS ({{ side_rows("left_side") }} LIMIT sample),
        {{ distinct_names("left", "left_rows", true, false) }}
        left_forms AS ({{ forms("left_names", settings.rules) }})
        SELECT {{ left_count }} INTO left_count;
        EXIT WHEN sample >= coalesce(cardinality(left_side.names), 0) OR NOT {{ within_search_budget("left_count", "right_count") }};
        sample := sample * 8;
    END LOOP;
    RETURN {{ within_search_budget("left_count", "right_count") }};
END
$body$;

-- The start of a statement: `WITH ...,` up to `decisions` and `scores`.
CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}scoring_steps(
    left_side linkorgs.side, right_side linkorgs.side, keep text, sources text[], searched boolean DEFAULT NULL
) RETURNS text
LANGUAGE plpgsql STABLE AS $body$
DECLARE
    blocked boolean := left_side.blocks IS NOT NULL OR right_side.blocks IS NOT NULL;
    websites boolean := left_side.urls IS NOT NULL AND right_side.urls IS NOT NULL;
    narrowed boolean := sources IS NOT NULL;
BEGIN
    searched := coalesce(searched, linkorgs.is_searched(left_side, right_side));
    RETURN {% call(blocked, websites) by_choice(blocked=either, websites=either) %}
        WITH left_rows AS ({{ side_rows("$1") }}), right_rows AS ({{ side_rows("$2") }}),
        {{ distinct_names("left", "left_rows", blocked, websites) }}
        {{ distinct_names("right", "right_rows", blocked, websites) }}
    {% endcall %}
    || {% call(narrowed) by_choice(narrowed=either) %}
        -- Stored profiles hold the whole directory's clusters, so a join on some of its sources does without.
        right_stored AS MATERIALIZED (
            SELECT id FROM ({{ stored_ids("NULL" if narrowed else "($2).prepared") }}) AS stored WHERE id IN (SELECT id FROM right_names)
        ),
        right_unstored AS (SELECT * FROM right_names AS n WHERE NOT EXISTS (SELECT FROM right_stored AS s WHERE s.id = n.id)),
        {{ described("left_", "left_names", settings, "$3" if narrowed else none) }}
        {{ described("right_", "right_unstored", settings, "$3" if narrowed else none) }}
    {% endcall %}
    || {% call(blocked, websites) by_choice(blocked=either, websites=either) %}
        {{ side_keys("left", websites) }}
        {{ side_keys("right", websites) }}
        all_right_keys AS NOT MATERIALIZED (
            SELECT id, size, key FROM right_keys
            UNION ALL
            {{ stored_keys("($2).prepared", "s.id IN (SELECT id FROM right_stored)", blocked) }}
            {% if websites %}
            UNION ALL
            SELECT id, size, key FROM ({{ website_keys("(
                SELECT DISTINCT id, url FROM right_urls JOIN right_stored USING (id)
                WHERE id IN (" ~ stored_ids("($2).prepared", "words IS NOT NULL") ~ ")
            ) AS urls") }}) AS of_websites
            {% endif %}
        ),
        {{ index_keys("left_keys", "all_right_keys", "right_blocks", blocked) }}
        {{ decisions("linkorgs.overrides_in_force", "left_blocks", "right_blocks") }}
        {{ accepted }} AS (SELECT * FROM decisions WHERE accepted),
    {% endcall %}
    || {% call(keep, blocked) by_choice(keep=CANDIDATES | list, blocked=either) %}
        {{ keyed_candidates("left_keys", "left_blocks", blocked, CANDIDATES[keep]) }}
    {% endcall %}
    || {% call(searched) by_choice(searched=either) %}
        {{ needed_profiles("left_blocks", searched, accepted) }}
        fetched AS MATERIALIZED (
            SELECT {{ PARTS | map(attribute=2) | join(", ") }}
            FROM (SELECT id FROM needed JOIN right_stored USING (id) WHERE NOT is_left) AS wanted,
                LATERAL {{ stored_row("wanted.id", "($2).prepared") }} AS stored
        ),
        -- Within `scores`, each of these names stands for the computed rows and the stored ones together.
        scores AS MATERIALIZED (
            WITH
            {% for step, _, _ in PARTS %}
            {% call primitives.step(step) %}SELECT * FROM {{ step }} UNION ALL {{ unpacked(step, "fetched") }}{% endcall %}
            {% endfor %}
    {% endcall %}
    || {% call(blocked, websites, searched) by_choice(blocked=either, websites=either, searched=either) %}
            {{ scored("left_blocks", settings, blocked, websites, searched, accepted) }}
            done AS (SELECT)
            SELECT * FROM scores
        ),
    {% endcall %};
END
$body$;

-- The steps that follow those, up to `links`.
CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}ranking_steps(keep text) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $body$
BEGIN
    RETURN {% call(keep) by_choice(keep=CANDIDATES | list) %}
        share AS MATERIALIZED (SELECT coalesce($4, {{ estimated_share("scores", left_count) }}) AS share),
        decided AS ({{ decided("scores", keep) }}),
        {{ links("decided", settings, keep, "(SELECT share FROM share)", "coalesce($5, %s)" % settings.min_confidence) }}
    {% endcall %};
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.combined_join(
    left_side linkorgs.side, right_side linkorgs.side, keep text, sources text[], match_share float8, min_confidence float8
) RETURNS TABLE ({{ link_columns }})
LANGUAGE plpgsql STABLE {{ bulk_settings() }} AS $body$
BEGIN
    RETURN QUERY EXECUTE linkorgs.scoring_steps(left_side, right_side, keep, sources) || linkorgs.ranking_steps(keep) || $steps$
        named AS ({{ named_links("left_names", "right_names") }})
        SELECT * FROM named ORDER BY left_name, block, confidence DESC, right_name
    $steps$ USING left_side, right_side, sources, match_share, min_confidence;
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_join(
    left_table text, left_column text, right_table text, right_column text,
    keep text DEFAULT 'best', min_confidence float8 DEFAULT NULL, match_share float8 DEFAULT NULL, sources text[] DEFAULT NULL,
    algorithm text DEFAULT 'combined', measure text DEFAULT NULL, q integer DEFAULT NULL, max_distance float8 DEFAULT NULL,
    max_network_distance float8 DEFAULT NULL, matches_per_name float8 DEFAULT NULL,
    left_block text DEFAULT NULL, right_block text DEFAULT NULL, left_url text DEFAULT NULL, right_url text DEFAULT NULL
) RETURNS TABLE ({{ link_columns }})
LANGUAGE plpgsql STABLE SET standard_conforming_strings = on AS $body$
DECLARE
    left_side linkorgs.side;
    right_side linkorgs.side;
BEGIN
    keep := coalesce(keep, 'best');
    algorithm := coalesce(algorithm, 'combined');
    {{ check_options(option_rules, option_rules | map(attribute="option") | list) }}
    IF (left_block IS NULL) <> (right_block IS NULL) THEN
        RAISE invalid_parameter_value USING MESSAGE = 'left_block and right_block must be given together';
    ELSIF algorithm <> 'combined' AND coalesce(left_url, right_url) IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = format('left_url and right_url need algorithm combined, not %s', algorithm);
    END IF;
    left_side := linkorgs.read_side(left_table, left_column, left_block, left_url);
    right_side := linkorgs.read_side(right_table, right_column, right_block, right_url);
    IF algorithm = 'combined' THEN
        RETURN QUERY SELECT * FROM linkorgs.combined_join(left_side, right_side, keep, sources, match_share, min_confidence);
    ELSE
        RETURN QUERY SELECT * FROM linkorgs.papers_join(
            left_side, right_side, keep, sources, algorithm, measure, q, max_distance, max_network_distance, matches_per_name);
    END IF;
END
$body$;
