INSERT INTO linkorgs.embeddings
SELECT $1, name, vector, $2{{ ", (SELECT linkorgs.role_key(current_user) WHERE $2::text IS NOT NULL)" if engine == "postgres" }}
FROM linkorgs_vectors
