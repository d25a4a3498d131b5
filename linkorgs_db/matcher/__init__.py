"""Runs the pipeline in this process, with a database's model, and lends it to DuckDB as functions."""
