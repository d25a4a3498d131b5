{% from "embeddings/_rows.sql" import listed, own %}
-- The names of a column that have no vector from this encoder.
SELECT name FROM ({{ listed(table, column) }}) AS given
WHERE NOT EXISTS (SELECT 1 FROM linkorgs.embeddings AS e WHERE {{ own(encoder, role) }} AND e.name = {{ primitives.as_stored("given.name") }})
ORDER BY name
