{#- The functions of two names. -#}
{% from "matching/explain.sql" import explanations %}
{% from "matching/probability.sql" import probabilities %}
{% from "matching/signals.sql" import RELATED_COSINE, signals, spelled_alike %}
{% from "postgres/_functions.sql" import check_length, one_name, small_settings %}
{% from "postgres/_stored.sql" import PARTS, is_current, is_held, profiled, unpacked %}

CREATE OR REPLACE FUNCTION linkorgs.profile_of(
    name text, OUT profile linkorgs.profile_shape, OUT words linkorgs.word_shape[], OUT memberships linkorgs.membership_shape[]
)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE {{ small_settings() }} AS $body$
#variable_conflict use_column
DECLARE
    packed record;
BEGIN
    {{ check_length("$1", max_name_length) }}
    WITH {{ profiled(one_name("$1"), settings) }} done AS (SELECT)
    SELECT (SELECT ROW(p.*)::linkorgs.profile_shape FROM profiles AS p) AS profile,
        ARRAY(SELECT ROW(w.*)::linkorgs.word_shape FROM profile_words AS w) AS words,
        ARRAY(SELECT ROW(m.*)::linkorgs.membership_shape FROM memberships AS m) AS memberships
    INTO packed;
    profile := packed.profile;
    words := packed.words;
    memberships := packed.memberships;
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.compare(
    a linkorgs.profile_shape, b linkorgs.profile_shape, words linkorgs.word_shape[], memberships linkorgs.membership_shape[]
) RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ small_settings() }} AS $body$
#variable_conflict use_column
BEGIN
    RETURN coalesce((
        WITH profiles AS MATERIALIZED (SELECT ($1).* UNION ALL SELECT ($2).* WHERE ($1).id <> ($2).id),
        profile_words AS MATERIALIZED (SELECT * FROM unnest($3)),
        memberships AS MATERIALIZED (SELECT * FROM unnest($4)),
        pairs AS NOT MATERIALIZED (SELECT ($1).id AS left_id, ($2).id AS right_id),
        {{ signals("pairs", "memberships") }}
        {{ probabilities(settings) }}
        done AS (SELECT)
        SELECT probability FROM probabilities
    ), 0);
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_match(a text, b text) RETURNS float8
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 2000 AS $body$
DECLARE
    one record := linkorgs.profile_of($1);
    other record := linkorgs.profile_of($2);
BEGIN
    IF (one.profile).id IS NULL OR (other.profile).id IS NULL THEN
        RETURN 0;
    ELSIF (one.profile).id = (other.profile).id THEN
        RETURN linkorgs.compare(one.profile, one.profile, one.words, one.memberships);
    END IF;
    RETURN linkorgs.compare(one.profile, other.profile, one.words || other.words, one.memberships || other.memberships);
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_explain(a text, b text) RETURNS json
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 20000 {{ small_settings() }} AS $body$
#variable_conflict use_column
BEGIN
    {{ check_length("$1", max_name_length) }}
    {{ check_length("$2", max_name_length) }}
    RETURN (
        WITH names AS (SELECT * FROM {{ one_name("$1") }} UNION SELECT * FROM {{ one_name("$2") }}),
        pairs AS (SELECT {{ primitives.name_id("$1") }} AS left_id, {{ primitives.name_id("$2") }} AS right_id),
        {{ profiled("names", settings) }}
        {{ signals("pairs", "memberships") }}
        {{ probabilities(settings) }}
        explained AS ({{ explanations("pairs", settings) }})
        SELECT explanation FROM explained
    );
END
$body$;
