{#- The functions of two names. -#}
{% from "matching/explain.sql" import explanations %}
{% from "matching/probability.sql" import probabilities %}
{% from "matching/signals.sql" import RELATED_COSINE, signals, spelled_alike %}
{% from "postgres/_functions.sql" import check_length, lookup_settings, one_name, small_settings %}
{% from "postgres/_stored.sql" import PARTS, is_current, profiled %}

-- Starting a statement takes longer than running it, so one statement serves both names. A NULL is skipped.
CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}compute_profiles(a text, b text) RETURNS linkorgs.stored_profiles[]
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ small_settings() }} AS $body$
#variable_conflict use_column
DECLARE
    names text[] := array_remove(ARRAY[a, b], NULL);
BEGIN
    {{ check_length("a", max_name_length) }}
    {{ check_length("b", max_name_length) }}
    RETURN ARRAY(
        WITH given AS MATERIALIZED (
            SELECT {{ primitives.name_id("name") }} AS id, {{ primitives.bytewise("name") }} AS name FROM unnest(names) AS name
        ),
        {{ profiled("given", settings) }}
        done AS (SELECT)
        SELECT ROW(
            id, NULL, NULL, NULL, NULL, name,
            {% for step, shape, _ in PARTS %}
            {{ "ARRAY" if not loop.first }}(SELECT ROW(part.*)::{{ shape }} FROM {{ step }} AS part WHERE part.id = given.id),
            {% endfor %}
            {{ settings.heavy_encoder is defined }}
        )::linkorgs.stored_profiles
        FROM given
    );
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.stored_profile(wanted text) RETURNS linkorgs.stored_profiles
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ lookup_settings() }} AS $body$
BEGIN
    RETURN (SELECT s FROM linkorgs.stored_profiles AS s WHERE s.name = {{ primitives.bytewise("wanted") }} AND {{ is_current("s") }} AND linkorgs.is_held(s.holder) LIMIT 1);
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.profile_of(name text) RETURNS linkorgs.stored_profiles
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $body$
BEGIN
    RETURN coalesce(linkorgs.stored_profile(name), (linkorgs.compute_profiles(name, NULL))[1]);
END
$body$;

-- NULLs for a pair that is unrelated.
CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}compare(
    a_name linkorgs.stored_profiles, b_name linkorgs.stored_profiles, OUT probability float8, OUT reason text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ small_settings() }} AS $body$
#variable_conflict use_column
DECLARE
    {% for _, shape, column in PARTS[1:] %}
    all_{{ column }} {{ shape }}[] := a_name.{{ column }} || CASE WHEN a_name.id <> b_name.id THEN b_name.{{ column }} END;
    {% endfor %}
    both_profiles linkorgs.profile_shape[] := ARRAY[a_name.profile] || CASE WHEN a_name.id <> b_name.id THEN ARRAY[b_name.profile] END;
BEGIN
    WITH profiles AS MATERIALIZED (SELECT * FROM unnest(both_profiles)),
    {% for step, _, column in PARTS[1:] %}
    {{ step }} AS MATERIALIZED (SELECT * FROM unnest(all_{{ column }})),
    {% endfor %}
    pairs AS NOT MATERIALIZED (SELECT a_name.id AS left_id, b_name.id AS right_id),
    {{ signals("pairs", "memberships") }}
    {{ probabilities(settings) }}
    done AS (SELECT)
    SELECT p.probability, p.reason INTO probability, reason FROM probabilities AS p;
END
$body$;

CREATE OR REPLACE FUNCTION {{ function_schema }}.linkorgs_match(a text, b text) RETURNS float8
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 2000 {{ lookup_settings() }} AS $body$
DECLARE
    one linkorgs.stored_profiles;
    other linkorgs.stored_profiles;
    computed linkorgs.stored_profiles[];
BEGIN
    -- A statement is set up anew for each call and an expression is not, so the usual case, two names that
    -- one role stored, takes the two plainest statements. Any other looks again, with care.
    SELECT * INTO one FROM linkorgs.stored_profiles AS s WHERE s.name = {{ primitives.bytewise("a") }} AND {{ is_current("s") }};
    SELECT * INTO other FROM linkorgs.stored_profiles AS s WHERE s.name = {{ primitives.bytewise("b") }};
    IF (one.holder = other.holder AND one.directory_version = other.directory_version AND linkorgs.is_held(one.holder)) IS NOT TRUE THEN
        {% for side, name in [("one", "a"), ("other", "b")] %}
        IF {{ side }}.id IS NOT NULL THEN
            {{ side }} := linkorgs.stored_profile({{ name }});
        END IF;
        {% endfor %}
        IF one.id IS NULL OR other.id IS NULL THEN
            computed := linkorgs.compute_profiles(
                CASE WHEN one.id IS NULL THEN a END, CASE WHEN other.id IS NULL AND b <> {{ primitives.bytewise("a") }} THEN b END);
        END IF;
        IF one.id IS NULL THEN
            one := computed[1];
        END IF;
        IF other.id IS NULL THEN
            other := computed[cardinality(computed)];
        END IF;
    END IF;
    -- Most pairs of a cross join fail the test that `signals` begins with, and need no more statements.
    IF NOT one.is_heavy AND {{ primitives.cosine("(one.profile).vector", "(other.profile).vector") }} < {{ RELATED_COSINE }}
        AND {{ spelled_alike("(one.profile)", "(other.profile)") }} IS NOT TRUE
    THEN
        IF coalesce(cardinality(one.memberships) * cardinality(other.memberships), 0) = 0 THEN
            RETURN 0;
        ELSIF NOT EXISTS (SELECT FROM unnest(one.memberships) AS m JOIN unnest(other.memberships) AS n USING (cluster_id)) THEN
            RETURN 0;
        END IF;
    END IF;
    RETURN coalesce((linkorgs.compare(one, other)).probability, 0);
END
$body$;

CREATE OR REPLACE FUNCTION linkorgs.{{ of_model }}linkorgs_explain(a text, b text) RETURNS json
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
