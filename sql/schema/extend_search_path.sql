-- Last, so that the user's own names resolve as before.
SELECT pg_catalog.set_config(
    'search_path',
    pg_catalog.concat_ws(', ', nullif(pg_catalog.current_setting('search_path'), ''), pg_catalog.quote_ident($1::text)),
    false
)
WHERE $1::text <> ALL (pg_catalog.current_schemas(false))
