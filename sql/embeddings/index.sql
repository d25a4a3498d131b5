-- An HNSW index has fixed dimensions, so each encoder has its own: one for the directory, and one for the rest.
-- A parallel build needs more shared memory than a container has.
SET LOCAL max_parallel_maintenance_workers = 0;
SELECT set_config('maintenance_work_mem', greatest(setting::bigint, 262144)::text, true) FROM pg_catalog.pg_settings WHERE name = 'maintenance_work_mem';
CREATE INDEX IF NOT EXISTS {{ ("embeddings_%s_%s" % ("columns" if role else "directory", encoder))[:63] | identifier }}
ON linkorgs.embeddings USING hnsw ((CAST(vector AS {{ vector_schema }}.vector({{ dimensions }}))) {{ vector_schema }}.vector_cosine_ops)
WHERE encoder = {{ encoder | literal }} AND stored_by IS {{ "NOT NULL" if role else "NULL" }};
ANALYZE linkorgs.embeddings;
