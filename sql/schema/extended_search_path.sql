-- The search path with schema $1 last, so that the user's own names resolve as before. No row if it is on the path.
SELECT pg_catalog.concat_ws(', ', nullif(pg_catalog.current_setting('search_path'), ''), pg_catalog.quote_ident($1::text))
WHERE $1::text <> ALL (pg_catalog.current_schemas(false))
