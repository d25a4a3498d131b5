-- The first of the spellings in $1 that names a table or view. $2 is the database part, if one was typed.
SELECT namespace.nspname, relation.relname
FROM pg_catalog.unnest($1::text[]) WITH ORDINALITY AS spelling (name, preference)
JOIN pg_catalog.pg_class AS relation ON relation.oid = pg_catalog.to_regclass(spelling.name)
JOIN pg_catalog.pg_namespace AS namespace ON namespace.oid = relation.relnamespace
WHERE relation.relkind IN ('r', 'p', 'v', 'm', 'f')
    AND ($2::text[] IS NULL OR pg_catalog.current_database() = ANY ($2::text[]))
ORDER BY spelling.preference
