"""Link organization names inside DuckDB or Postgres."""
