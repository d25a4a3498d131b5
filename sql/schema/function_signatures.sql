{% from "schema/_public_functions.sql" import public_functions %}
SELECT signature::text FROM ({{ public_functions() }}) AS functions WHERE marked ORDER BY 1
