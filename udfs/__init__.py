"""Vectorised primitives that DuckDB lacks."""
