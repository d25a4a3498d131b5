{% from "schema/_roles.sql" import role_of %}
-- Each link, and its owner's name unless that is the current role.
{% set owner = role_of("owner") if engine == "postgres" else "owner" %}
SELECT name, CASE WHEN {{ owner }} = current_user THEN NULL ELSE coalesce({{ owner }}, owner || ' (dropped)') END
FROM linkorgs.links
ORDER BY name
