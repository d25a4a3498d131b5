{#- The stored vectors of the encoder $1 for the names in $2. -#}
SELECT name, CAST(vector AS real[]) FROM {{ schema }}.embeddings
WHERE encoder = $1 AND name IN (SELECT unnest(CAST($2 AS text[])))
