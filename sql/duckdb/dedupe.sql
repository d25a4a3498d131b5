{% from "duckdb/_calls.sql" import options, overrides, side, udf %}
{{ create_macro }}linkorgs_dedupe(
    source_table, source_column, source_block := NULL, source_url := NULL, min_confidence := NULL, sources := NULL
) AS TABLE
SELECT unnest(
    {{ udf(
        "dedupe",
        side("source_table", "source_column", "source_block", "source_url"),
        options(join_options, ["min_confidence", "sources"]),
        overrides(),
    ) }},
    recursive := true
);
