"""The matching SQL, run on a private in-memory DuckDB."""
