{# The public functions share a schema with the user's own, so a comment marks those that are ours. #}
{% set mark = "Installed by linkorgs-db" %}

{% macro public_functions() %}
    SELECT
        function.oid::regprocedure AS signature,
        function.xmin = pg_catalog.pg_current_xact_id()::xid AS just_written,
        pg_catalog.obj_description(function.oid, 'pg_proc') IS NOT DISTINCT FROM '{{ mark }}' AS marked
    FROM pg_catalog.pg_proc AS function
    JOIN pg_catalog.pg_namespace AS namespace ON namespace.oid = function.pronamespace
    WHERE namespace.nspname = (SELECT function_schema FROM linkorgs.state)
        AND pg_catalog.starts_with(function.proname, 'linkorgs_')
{% endmacro %}
