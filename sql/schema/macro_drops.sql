-- Our macros are those that `init` has marked, and earlier ones that call our UDFs.
SELECT format(
    'DROP MACRO {} "{}".main."{}"',
    CASE function_type WHEN 'table_macro' THEN 'TABLE' ELSE '' END,
    replace(database_name, '"', '""'),
    function_name
)
FROM duckdb_functions()
WHERE database_name = current_database()
    AND schema_name = 'main'
    AND regexp_full_match(function_name, 'linkorgs_\w+')
    AND (comment = 'Installed by linkorgs-db' OR contains(macro_definition, 'linkorgs_python_'))
