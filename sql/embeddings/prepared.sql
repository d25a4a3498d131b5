{% from "postgres/_stored.sql" import is_current %}
{% from "schema/_roles.sql" import is_held, role_of %}
SELECT source_table || '.' || quote_ident(source_column), coalesce(quote_ident({{ role_of("stored_by") }}), stored_by || ' (dropped)'),
    names, {{ is_current("c") }}
FROM linkorgs.prepared_columns AS c
WHERE {{ is_held("stored_by") }}
ORDER BY 1, 2
