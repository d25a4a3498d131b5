"""The databases: the two adapters, what is installed in one, and the private DuckDB that jobs work in."""
