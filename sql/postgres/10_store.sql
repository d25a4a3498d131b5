{#- Stored profiles and keys are a cache. Their columns are whatever the matching SQL computes, so the tables
    are made here and not by a revision, and made anew whenever that SQL or the model changes. -#}
{% from "matching/keys.sql" import name_keys %}
{% from "postgres/_functions.sql" import one_name %}
{% from "postgres/_stored.sql" import PARTS, is_held, profiled %}
{% set steps %}WITH {{ profiled(one_name("text ''"), settings) }} keys AS ({{ name_keys("forms", "memberships", "right") }}){% endset %}
{% set tables %}
{% for step, shape, _ in PARTS %}
CREATE TABLE {{ shape }} AS {{ steps }} SELECT * FROM {{ step }} WITH NO DATA;
{% endfor %}

CREATE TABLE linkorgs.stored_profiles (
    id bigint NOT NULL,
    column_id integer NOT NULL,
    -- Where a row with this name was. It lets a search see cheaply that the name is still there.
    source_row tid,
    stored_by text NOT NULL,
    directory_version text NOT NULL,
    name text COLLATE "C" NOT NULL,
    -- NULL for a blank or a placeholder.
    profile linkorgs.profile_shape,
    words linkorgs.word_shape[],
    memberships linkorgs.membership_shape[],
    PRIMARY KEY (id, column_id)
);
CREATE INDEX stored_profiles_name ON linkorgs.stored_profiles USING hash (name);
CREATE INDEX stored_profiles_column ON linkorgs.stored_profiles (column_id) INCLUDE (id);
ALTER TABLE linkorgs.stored_profiles ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON linkorgs.stored_profiles USING ({{ is_held("stored_profiles") }})
    WITH CHECK ((column_id, stored_by) IN (SELECT column_id, stored_by FROM linkorgs.prepared_columns));

CREATE TABLE linkorgs.stored_keys (key bigint NOT NULL, id bigint NOT NULL, column_id integer NOT NULL, size integer NOT NULL);
CREATE INDEX stored_keys_key ON linkorgs.stored_keys (column_id, key);
ALTER TABLE linkorgs.stored_keys ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON linkorgs.stored_keys USING (column_id IN (SELECT column_id FROM linkorgs.prepared_columns));

-- The policies decide: a role reaches only the rows of the prepared columns that it holds.
GRANT SELECT, INSERT, UPDATE, DELETE ON linkorgs.stored_profiles, linkorgs.stored_keys TO PUBLIC;
{% endset %}

DO $body$
DECLARE
    tables constant text := $tables${{ tables }}$tables$;
    recipe constant text := 'Cache, for model {{ model_version }} and SQL ' || md5(tables);
BEGIN
    IF obj_description(to_regclass('linkorgs.stored_profiles'), 'pg_class') = recipe THEN
        RETURN;
    END IF;
    DROP FUNCTION IF EXISTS linkorgs.compute_profiles, linkorgs.stored_profile, linkorgs.profile_of, linkorgs.compare;
    DROP TABLE IF EXISTS linkorgs.stored_keys, linkorgs.stored_profiles, {{ PARTS | map(attribute=1) | join(", ") }};
    UPDATE linkorgs.prepared_columns SET directory_version = NULL;
    EXECUTE tables;
    EXECUTE format('COMMENT ON TABLE linkorgs.stored_profiles IS %L', recipe);
END
$body$;
