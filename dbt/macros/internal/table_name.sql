{#- The functions take a table by name, and read it from the database. -#}
{% macro table_name(relation) %}
    {%- if relation.is_cte is undefined -%}
        {%- do exceptions.raise_compiler_error("linkorgs needs a ref() or a source(), not '" ~ relation ~ "'.") -%}
    {%- elif relation.is_cte -%}
        {%- do exceptions.raise_compiler_error(
            "linkorgs cannot read the ephemeral model " ~ relation.identifier | replace("__dbt__cte__", "")
            ~ ", which is not in the database. Materialize it as a view or a table.") -%}
    {%- endif -%}
    {#- Postgres has one database in reach, and a saved link should survive its renaming. -#}
    {%- do return((relation.include(database=false) if target.type == "postgres" else relation).render()) -%}
{% endmacro %}
