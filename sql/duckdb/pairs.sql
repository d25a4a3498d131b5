{% from "duckdb/_calls.sql" import udf %}
{{ create_macro }}linkorgs_match(a, b) AS {{ udf("match", "a::text", "b::text") }};

{{ create_macro }}linkorgs_explain(a, b) AS {{ udf("explain", "a::text", "b::text") }}::json;

{{ create_macro }}linkorgs_distance(a, b, measure := 'jaccard', q := 2) AS
{{ udf("distance", "a::text", "b::text", "measure::text", "q::integer") }};
