-- Whether schema linkorgs exists, and how many tables and views it holds.
{% if engine == "postgres" %}
SELECT
    pg_catalog.to_regnamespace('linkorgs') IS NOT NULL,
    (SELECT count(*) FROM pg_catalog.pg_class WHERE relnamespace = pg_catalog.to_regnamespace('linkorgs'))
{% else %}
SELECT
    EXISTS (FROM information_schema.schemata WHERE catalog_name = current_database() AND schema_name = 'linkorgs'),
    (SELECT count(*) FROM information_schema.tables WHERE table_catalog = current_database() AND table_schema = 'linkorgs')
{% endif %}
