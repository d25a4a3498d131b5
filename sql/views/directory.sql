CREATE OR REPLACE VIEW linkorgs.directory AS
SELECT clusters.method, aliases.alias, clusters.cluster_id, clusters.probability, names.canonical_name, names.url
FROM linkorgs.clusters
JOIN linkorgs.aliases ON aliases.alias_id = clusters.alias_id
JOIN linkorgs.cluster_names AS names ON names.method = clusters.method AND names.cluster_id = clusters.cluster_id;
