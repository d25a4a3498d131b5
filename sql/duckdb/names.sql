{% from "duckdb/_calls.sql" import udf %}
{{ create_macro }}linkorgs_normalize(name) AS {{ udf("normalize", "name::text") }};

{{ create_macro }}linkorgs_embed(name) AS {{ udf("embed", "name::text") }};

{{ create_macro }}linkorgs_resolve(name) AS TABLE
SELECT unnest({{ udf("resolve", "name::text") }}, recursive := true);
