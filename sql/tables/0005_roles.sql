-- Rows belong to roles. DuckDB has none, so there nothing changes.
{% if engine == "postgres" %}
-- A row names its role by a key: the name of an empty type, on which that role alone has USAGE. Postgres keeps the
-- grant through a rename, a dump and pg_upgrade, and DROP OWNED ends it. A name would pass to the next role of that
-- name, and a dropped role's oid to whichever role has it in the cluster that a dump is restored into.
-- A type restored without its privileges is open to PUBLIC; such a key falls to the type's owner.
CREATE VIEW linkorgs.role_keys AS
SELECT ('linkorgs.' || t.typname) COLLATE "default" AS key, holder.name COLLATE "default" AS role
FROM pg_catalog.pg_type AS t, LATERAL (
    SELECT pg_catalog.pg_get_userbyid(CASE WHEN grantee = 0 THEN t.typowner ELSE grantee END)::text AS name
    FROM pg_catalog.aclexplode(coalesce(t.typacl, pg_catalog.acldefault('T', t.typowner)))
    ORDER BY grantee = 0 DESC, grantee = t.typowner LIMIT 1
) AS holder
WHERE t.typname LIKE 'role\_%' AND t.typnamespace = 'linkorgs'::regnamespace AND t.typtype = 'e';
GRANT SELECT ON linkorgs.role_keys TO PUBLIC;

-- Whether the caller is the key's role, or a member of it.
CREATE FUNCTION linkorgs.is_held(key regtype) RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE
RETURN pg_catalog.has_type_privilege(
    key, CASE WHEN pg_catalog.has_type_privilege('public', key, 'USAGE') THEN 'USAGE WITH GRANT OPTION' ELSE 'USAGE' END);

-- Makes a key for a role that has none. Two transactions may each make one, and both are then the role's.
CREATE FUNCTION linkorgs.role_key(role_name text) RETURNS text
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
    found_key text := (SELECT min(key) FROM linkorgs.role_keys WHERE role = role_name COLLATE "default");
    other text;
BEGIN
    IF found_key IS NULL THEN
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname::text = role_name COLLATE "C") THEN
            RAISE undefined_object USING MESSAGE = format('there is no role %L', role_name);
        END IF;
        found_key := 'linkorgs.role_' || replace(gen_random_uuid()::text, '-', '');
        EXECUTE format('CREATE TYPE %s AS ENUM (); REVOKE ALL ON TYPE %1$s FROM PUBLIC', found_key);
        -- Its owner, and any role with default privileges.
        FOR other IN SELECT grantee::regrole FROM pg_type, aclexplode(typacl) WHERE oid = to_regtype(found_key) LOOP
            EXECUTE format('REVOKE ALL ON TYPE %s FROM %s', found_key, other);
        END LOOP;
        EXECUTE format('GRANT USAGE ON TYPE %s TO %I', found_key, role_name);
    END IF;
    RETURN found_key;
END
$body$;
GRANT EXECUTE ON FUNCTION linkorgs.is_held, linkorgs.role_key TO PUBLIC;

{% macro held(column) %}linkorgs.is_held(pg_catalog.to_regtype({{ column }}_key)){% endmacro %}
{% for table, column, spelling in [
    ("links", "owner", "rolname"), ("overrides", "owner", "rolname"), ("overrides", "shared_with", "rolname"),
    ("prepared_columns", "stored_by", "quote_ident(rolname)"), ("embeddings", "stored_by", "quote_ident(rolname)"),
] %}
-- A name that no role has now gets no key, and so its rows pass to nobody.
ALTER TABLE linkorgs.{{ table }} ADD {{ column }}_key text;
WITH keys AS MATERIALIZED (
    SELECT {{ spelling }}::text COLLATE "default" AS name, linkorgs.role_key(rolname) AS key, oid AS role
    FROM pg_catalog.pg_roles WHERE {{ spelling }}::text COLLATE "default" IN (SELECT {{ column }} FROM linkorgs.{{ table }})
)
UPDATE linkorgs.{{ table }} SET {{ column }}_key = keys.key FROM keys WHERE {{ column }} = keys.name
{% if table == "links" %}
    -- A role that has only taken over the owner's name lacks the owner's grant.
    AND pg_catalog.has_table_privilege(
        keys.role, pg_catalog.to_regclass('linkorgs.link_' || links.name), 'SELECT WITH GRANT OPTION') IS NOT FALSE
{% endif %};
{% endfor %}

-- The role that was logged in. Unknown for earlier rows.
ALTER TABLE linkorgs.overrides ADD written_by text;

{% for table in ["overrides", "links"] %}
ALTER POLICY owned ON linkorgs.{{ table }} USING ({{ held("owner") }});
{% endfor %}
ALTER POLICY granted ON linkorgs.overrides USING (shared_with = 'public' OR {{ held("shared_with") }});
{% for table in ["saved_names", "saved_scores", "saved_matches", "saved_keys"] %}
ALTER POLICY owned ON linkorgs.{{ table }} USING (link IN (SELECT name FROM linkorgs.links WHERE {{ held("owner") }}));
{% endfor %}
{% for table in ["prepared_columns", "embeddings"] %}
ALTER TABLE linkorgs.{{ table }} ALTER stored_by_key SET DEFAULT linkorgs.role_key(current_user);
ALTER POLICY own ON linkorgs.{{ table }} USING (stored_by IS NOT NULL AND {{ held("stored_by") }});
{% endfor %}

-- A search tells what has changed by `digests`, and no longer by the places of rows.
ALTER TABLE linkorgs.prepared_columns
    DROP CONSTRAINT one_for_a_role, ADD CONSTRAINT one_for_a_role UNIQUE (source_table, source_column, stored_by_key),
    DROP file_node, DROP last_row, ADD digests jsonb;
DROP FUNCTION IF EXISTS
    linkorgs.file_node, linkorgs.keep_profiles, linkorgs.store_profiles, linkorgs.changes, linkorgs.search_candidates;
DROP TRIGGER IF EXISTS keep_link_view ON linkorgs.links;
{% endif %}
