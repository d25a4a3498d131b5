"""Links and groups whole rows, of files, DataFrames and database tables, by way of their names."""
