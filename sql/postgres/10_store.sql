{#- Stored profiles and keys are a cache. Their columns are whatever the matching SQL computes, so the tables
    are made here and not by a revision, and made anew whenever that SQL changes. Their shape is the same
    for every model, so a switch only deletes rows, which readers of the earlier model go on seeing. -#}
{% from "matching/keys.sql" import name_keys %}
{% from "postgres/_functions.sql" import one_name %}
{% from "postgres/_stored.sql" import PARTS, profiled %}
{% set steps %}WITH {{ profiled(one_name("text ''"), bundled_settings) }} keys AS ({{ name_keys("forms", "memberships", "right") }}){% endset %}
{% set tables %}
{% for step, shape, _ in PARTS %}
CREATE TABLE {{ shape }} AS {{ steps }} SELECT * FROM {{ step }} WITH NO DATA;
{% endfor %}

CREATE TABLE linkorgs.stored_profiles (
    id bigint NOT NULL,
    column_id integer NOT NULL,
    bucket integer NOT NULL,
    -- The role's key, in the form that is quickest to check.
    holder regtype NOT NULL,
    directory_version text NOT NULL,
    name text COLLATE "C" NOT NULL,
    -- NULL for a blank or a placeholder.
    profile linkorgs.profile_shape,
    words linkorgs.word_shape[],
    memberships linkorgs.membership_shape[],
    -- Whether the model has a heavy encoder.
    is_heavy boolean NOT NULL,
    PRIMARY KEY (id, column_id)
);
CREATE INDEX stored_profiles_name ON linkorgs.stored_profiles USING hash (name);
CREATE INDEX stored_profiles_column ON linkorgs.stored_profiles (column_id, bucket) INCLUDE (id);
ALTER TABLE linkorgs.stored_profiles ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON linkorgs.stored_profiles USING (linkorgs.is_held(holder))
    WITH CHECK ((column_id, holder) IN (SELECT column_id, pg_catalog.to_regtype(stored_by_key) FROM linkorgs.prepared_columns));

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
    recipe constant text := 'Cache, for SQL ' || md5(tables);
    model constant text := 'Cache, for model {{ model_version }}';
    signature regprocedure;
BEGIN
    IF obj_description(to_regclass('linkorgs.stored_profiles'), 'pg_class') IS DISTINCT FROM recipe THEN
        FOR signature IN
            SELECT DISTINCT f.oid FROM pg_catalog.pg_proc AS f, pg_catalog.pg_type AS t
            WHERE f.pronamespace = 'linkorgs'::regnamespace AND t.typrelid = to_regclass('linkorgs.stored_profiles')
                AND ARRAY[t.oid, t.typarray] && (f.proargtypes::oid[] || f.prorettype)
        LOOP
            EXECUTE format('DROP FUNCTION %s', signature);
        END LOOP;
        DROP TABLE IF EXISTS linkorgs.stored_keys, linkorgs.stored_profiles, {{ PARTS | map(attribute=1) | join(", ") }};
        EXECUTE tables;
        EXECUTE format('COMMENT ON TABLE linkorgs.stored_profiles IS %L', recipe);
    END IF;
    IF obj_description('linkorgs.stored_keys'::regclass, 'pg_class') IS DISTINCT FROM model THEN
        -- Takes turns with linkorgs_prepare, and lets readers pass.
        LOCK linkorgs.prepared_columns IN EXCLUSIVE MODE;
        UPDATE linkorgs.prepared_columns SET directory_version = NULL;
        DELETE FROM linkorgs.stored_keys;
        DELETE FROM linkorgs.stored_profiles;
        EXECUTE format('COMMENT ON TABLE linkorgs.stored_keys IS %L', model);
    END IF;
END
$body$;
