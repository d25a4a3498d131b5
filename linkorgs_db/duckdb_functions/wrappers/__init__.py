"""Each module lists its `FUNCTIONS`, for the macros in sql/duckdb/ to call."""
