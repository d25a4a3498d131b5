{#- The corpus files $1 as training data. Sources that give the same home page mean the same organization;
    a page within a shared site does not. -#}
SELECT alias, url, count, kind,
    coalesce(nullif(regexp_extract(lower(website), '^(?:https?://)?(?:www\.)?([^/]+)/?$', 1), ''), url) AS organization
FROM read_parquet($1)
