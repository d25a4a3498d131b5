-- A query for each text column of a stored table that the statement $1 seems to name.
SELECT format('SELECT "{}" FROM "{}"."{}"."{}" LIMIT 1000000', replace(column_name, '"', '""'),
    replace(database_name, '"', '""'), replace(schema_name, '"', '""'), replace(table_name, '"', '""'))
FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_oid, table_oid)
WHERE data_type = 'VARCHAR' AND schema_name <> 'linkorgs' AND contains(lower($1), lower(table_name)) AND contains(lower($1), lower(column_name))
    AND database_name IN (SELECT database_name FROM duckdb_databases() WHERE type = 'duckdb')
