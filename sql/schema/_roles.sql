{#- Whose a row is. `column` holds the name that its role had then; on Postgres the key beside it decides. -#}

{#- The role's name now, or NULL if it has been dropped. -#}
{% macro role_of(column) %}(SELECT role FROM linkorgs.role_keys WHERE key = {{ column }}_key){% endmacro %}

{#- Whether the role is the current one. -#}
{% macro is_own(column) -%}
{% if engine == "postgres" %}
{{ column }}_key IN (SELECT key FROM linkorgs.role_keys WHERE role = current_user::text COLLATE "default")
{%- else %}
{{ column }} = current_user
{%- endif %}
{%- endmacro %}

{#- Whether the current role is that one, or a member of it. -#}
{% macro is_held(column) %}linkorgs.is_held(pg_catalog.to_regtype({{ column }}_key)){% endmacro %}
