-- The user's objects that would go or break with ours, each described in words.
{% if engine == "postgres" %}
{% from "schema/_public_functions.sql" import public_functions %}
WITH RECURSIVE ours (classid, objid) AS (
    SELECT classid, objid
    FROM pg_catalog.pg_depend
    WHERE refclassid = 'pg_namespace'::regclass AND refobjid = pg_catalog.to_regnamespace('linkorgs')
    UNION
    SELECT 'pg_proc'::regclass::oid, signature::oid FROM ({{ public_functions() }}) AS functions WHERE marked
    UNION
    -- Their parts: indexes, constraints, row types, the rules of views.
    SELECT part.classid, part.objid
    FROM ours
    JOIN pg_catalog.pg_depend AS part ON (part.refclassid, part.refobjid) = (ours.classid, ours.objid)
    WHERE part.deptype IN ('a', 'i')
)
SELECT DISTINCT
    replace(pg_catalog.pg_describe_object(dependent.classid, dependent.objid, dependent.objsubid), 'rule _RETURN on ', '')
FROM ours
JOIN pg_catalog.pg_depend AS dependent ON (dependent.refclassid, dependent.refobjid) = (ours.classid, ours.objid)
WHERE (dependent.classid, dependent.objid) NOT IN (SELECT classid, objid FROM ours)
ORDER BY 1
{% else %}
-- DuckDB records no dependencies of views, so their text has to tell.
SELECT 'view ' || view_name
FROM duckdb_views()
WHERE database_name = current_database()
    AND schema_name <> 'linkorgs'
    AND regexp_matches(sql, ' AS .*\blinkorgs("?\.|_\w+"?\()', 'is')
ORDER BY 1
{% endif %}
