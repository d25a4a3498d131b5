{% if engine == "postgres" %}
SELECT 'Postgres ' || current_setting('server_version') || ', pgvector ' || extversion
FROM pg_catalog.pg_extension
WHERE extname = 'vector'
{% else %}
SELECT 'DuckDB ' || ltrim(version(), 'v')
{% endif %}
