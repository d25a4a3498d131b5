{% from "duckdb/_calls.sql" import udf %}
{# DuckDB runs each subquery on all of its distinct names before it asks about any pair, and so a cross join
   can be scored as a whole. They are only hints: in a subquery, a window function would mean something else. #}
{{ create_macro }}linkorgs_match(a, b) AS {{ udf("match", "a::text", "b::text", "hash(a::text)", "hash(b::text)",
    "(SELECT %s) = (SELECT %s)" % (udf("expect", "a::text", "hash(a::text)", "0"), udf("expect", "b::text", "hash(b::text)", "1"))) }};

{{ create_macro }}linkorgs_explain(a, b) AS {{ udf("explain", "a::text", "b::text") }}::json;

{{ create_macro }}linkorgs_distance(a, b, measure := 'jaccard', q := 2) AS
{{ udf("distance", "a::text", "b::text", "measure::text", "q::integer") }};
