{#- linkorgs_distance, and the join by the papers' algorithms: one read-only statement, from the steps of
    sql/papers/ that its options call for. -#}
{% from "matching/overrides.sql" import decisions %}
{% from "papers/measures.sql" import gram_distance %}
{% from "papers/options.sql" import check_options %}
{% from "papers/postgres.sql" import at_most, grams, shared_count %}
{% from "papers/text.sql" import plain %}
{% from "postgres/_functions.sql" import bulk_settings, by_choice, check_length, fixed_settings, side_rows %}
{% import "papers/direct.sql" as direct %}
{% import "papers/links.sql" as links %}
{% import "papers/network.sql" as network %}
{% import "papers/postgres_grams.sql" as by_grams %}
{% import "papers/postgres_vectors.sql" as by_vectors %}
{% set known, limits, either = papers.options, papers.limits, [true, false] %}
{% set heavy = settings.heavy_encoder | default({}) %}
{% set options = {
    "sources": "$3", "method": "$4", "measure": "$5", "q": "$6",
    "max_distance": "$7", "max_network_distance": "$8", "matches_per_name": "$9",
    "settings": settings, "encoder": heavy.identity | default(model_version), "dimensions": heavy.dimensions | default(128),
} %}
{% set network_cut_off = "(SELECT network FROM cut_offs)" %}

{% macro one_of(variable, values) %}{{ variable }} IN ({{ values | map("literal") | join(", ") }}){% endmacro %}

{% macro refuse_edit_distances() %}
IF {{ one_of("measure", known.EDIT_MEASURES) }} THEN
    RAISE feature_not_supported USING MESSAGE = format(
        'measure %s needs Python, so Postgres has only {{ known.GRAM_MEASURES | join(", ") }}; `linkorgs match --db` has them all', measure);
END IF;
{% endmacro %}

CREATE OR REPLACE FUNCTION linkorgs.lower_without_punctuation(name text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE {{ fixed_settings() }} AS $function$
BEGIN
    RETURN array_to_string(ARRAY(
        SELECT coalesce(jsonb $json${{ papers.plain_characters() }}$json$ ->> letter, letter)
        FROM (SELECT unnest(string_to_array(normalize(name, NFC) COLLATE "C", NULL)) AS letter) AS letters
    ), '');
END
$function$;

CREATE OR REPLACE FUNCTION linkorgs.at_most(amount float8, allowed float8, refusal text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $body$
BEGIN
    IF amount > allowed THEN
        RAISE program_limit_exceeded USING MESSAGE = refusal;
    END IF;
    RETURN true;
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_distance(
    a text, b text, measure text DEFAULT '{{ known.DEFAULT_MEASURE }}', q integer DEFAULT {{ known.DEFAULT_Q }}
) RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE {{ fixed_settings() }} SET plan_cache_mode = force_generic_plan AS $body$
DECLARE
    a_grams bigint[];
    b_grams bigint[];
    shared bigint;
BEGIN
    {{ refuse_edit_distances() }}
    {{ check_options(option_rules, ["measure", "q"]) }}
    {% for name in ["a", "b"] %}
    {{ check_length(name, max_name_length) }}
    {{ name }} := {{ plain(primitives.bytewise(name)) }};
    {{ name }}_grams := ARRAY(SELECT DISTINCT gram FROM ({{ grams(primitives.bytewise(name), "q", "measure") }}) AS cut);
    {% endfor %}
    shared := {{ shared_count("a_grams", "b_grams") }};
    RETURN {{ gram_distance("measure", "shared", "cardinality(a_grams)", "cardinality(b_grams)") }};
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}papers_join(
    left_side linkorgs.side, right_side linkorgs.side, keep text, sources text[], algorithm text, measure text,
    q integer, max_distance float8, max_network_distance float8, matches_per_name float8
) RETURNS TABLE (left_name text, right_name text, block text, probability float8, confidence float8, distance float8, reason text)
LANGUAGE plpgsql STABLE {{ bulk_settings() }} AS $body$
DECLARE
    blocked boolean := left_side.blocks IS NOT NULL OR right_side.blocks IS NOT NULL;
    embedded boolean := {{ one_of("algorithm", known.BY_EMBEDDING) }};
    left_first boolean := coalesce(cardinality(left_side.names) <= cardinality(right_side.names), true);
    groups text := CASE WHEN algorithm = 'lookup' THEN 'urls' WHEN sources IS NULL THEN 'clusters' ELSE 'chosen' END;
    reach text := CASE WHEN embedded THEN 'vectors' WHEN algorithm = 'lookup' AND max_network_distance IS NULL THEN 'text' ELSE 'grams' END;
    statement text;
BEGIN
    {{ refuse_edit_distances() }}
    statement := {% call(blocked) by_choice(blocked=either) %}
        WITH left_rows AS ({{ side_rows("$1") }}), right_rows AS ({{ side_rows("$2") }}),
        {{ direct.sides(options, blocked) }}
    {% endcall %}
    || {% call(embedded) by_choice(embedded=either) %}
        {% set space = by_vectors if embedded else by_grams %}
        {{ decisions("linkorgs.overrides_in_force", "left_blocks", "right_blocks") }}
        {{ space.prepare(options) }}
        {{ space.points("left_texts", options) }}
        {{ space.points("right_texts", options) }}
        {{ direct.sample() }}
        sample_distances AS ({{ space.distances("sample", "left_texts", "right_texts", options) }}),
        {{ direct.radius(options) }}
        {{ space.search("near", "left_texts", "right_texts", "(SELECT radius FROM radius)", options, limits) }}
        {{ direct.direct(options) }}
    {% endcall %};

    IF {{ one_of("algorithm", known.NETWORK) }} THEN
        statement := statement || {% call(groups) by_choice(groups=["urls", "clusters", "chosen"]) %}
            {% if groups == "urls" %}{{ network.url_groups(options.sources) }}
            {% elif groups == "clusters" %}{{ network.cluster_groups(options.method) }}
            {% else %}{{ network.chosen_cluster_groups(options.method, options.sources) }}
            {% endif %}
            {{ network.first_aliases() }}
        {% endcall %}
        || {% call(reach, left_first) by_choice(reach=["text", "grams", "vectors"], left_first=either) %}
            {% set first, second = ("left", "right") if left_first else ("right", "left") %}
            {% if reach == "text" %}
            {{ network.same_text("first", first) }}
            {{ network.second_aliases() }}
            {{ network.same_text("second", second) }}
            {% else %}
            {% set space = by_vectors if reach == "vectors" else by_grams %}
            {{ space.directory_search(first ~ "_texts", network_cut_off, options, limits) }}
            {{ network.second_aliases() }}
            {{ space.points("second_aliases", options) }}
            {{ space.search("second_near", second ~ "_texts", "second_aliases", network_cut_off, options, limits) }}
            {% endif %}
            {{ network.route_count() }}
            routes AS MATERIALIZED (
                SELECT * FROM ({{ network.routes(first) }} {{ primitives.evaluate_once }}) AS routes
                WHERE {{ at_most("SELECT pairs FROM route_count", limits.pairs, limits.too_many_pairs) }}
            ),
        {% endcall %};
    ELSE
        statement := statement || $steps$ routes AS ({{ network.no_routes() }}), $steps$;
    END IF;

    RETURN QUERY EXECUTE statement || {% call(embedded) by_choice(embedded=either) %}
        {{ links.unmeasured() }}
        other_distances AS ({{ (by_vectors if embedded else by_grams).distances("unmeasured", "left_texts", "right_texts", options) }}),
        {{ links.weighed(options) }}
    {% endcall %}
    || {% call(keep) by_choice(keep=known.CHOICES.keep) %}
        {{ links.links(keep) }}
        done AS (SELECT)
        {{ links.named_links() }}
    {% endcall %}
    USING left_side, right_side, sources, split_part(algorithm, '-', 1),
        CASE WHEN embedded THEN 'embedding' ELSE coalesce(measure, '{{ known.DEFAULT_MEASURE }}') END,
        coalesce(q, {{ known.DEFAULT_Q }}), max_distance, max_network_distance, matches_per_name;
END
$body$;
