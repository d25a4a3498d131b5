-- The tables and views in schema linkorgs, whoever made them.
{% if engine == "postgres" %}
SELECT relname
FROM pg_catalog.pg_class
WHERE relnamespace = pg_catalog.to_regnamespace('linkorgs') AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
{% else %}
SELECT table_name
FROM information_schema.tables
WHERE table_catalog = current_database() AND table_schema = 'linkorgs'
{% endif %}
ORDER BY 1
