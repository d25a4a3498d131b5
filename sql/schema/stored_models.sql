SELECT
    name,
    version,
    version = (SELECT model_version FROM linkorgs.state) AS active,
    stored_at
FROM linkorgs.models
ORDER BY stored_at, version
