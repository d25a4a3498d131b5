"""The SQL functions on DuckDB: the macros in sql/duckdb/ call Arrow UDFs, which call a Matcher."""
