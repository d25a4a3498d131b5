{% from "postgres/_stored.sql" import is_current, is_held %}
SELECT source_table || '.' || quote_ident(source_column), stored_by, names, {{ is_current("c") }}
FROM linkorgs.prepared_columns AS c
WHERE {{ is_held("c") }}
ORDER BY 1, 2
