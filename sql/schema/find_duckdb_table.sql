-- The table that $1.$2.$3 names, where $1 and $2 may be NULL. DuckDB ignores letter case in names.
SELECT table_catalog, table_schema, table_name
FROM system.information_schema.tables
WHERE lower(table_name) = lower($3::text)
    AND CASE
        WHEN $1::text IS NOT NULL
            THEN lower(table_catalog) = lower($1::text) AND lower(table_schema) = lower($2::text)
        WHEN $2::text IS NOT NULL
            THEN table_catalog = current_database() AND lower(table_schema) = lower($2::text)
                OR lower(table_catalog) = lower($2::text) AND table_schema = 'main'
        ELSE in_search_path(table_catalog, table_schema)
    END
ORDER BY table_catalog = 'temp' DESC, table_catalog = current_database() DESC, table_schema = current_schema() DESC
