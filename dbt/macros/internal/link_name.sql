{#- Links are named once per database, so a model's link carries its schema: a development run then leaves
    production's link alone. A name that has to be altered gains a hash, to stay distinct. -#}
{% macro link_name(model) %}
    {%- set name = model.schema ~ "__" ~ model.identifier -%}
    {%- if modules.re.fullmatch("[a-z][a-z0-9_]{0,57}", name) -%}
        {%- do return(name) -%}
    {%- endif -%}
    {%- do return("dbt_" ~ modules.re.sub("[^a-z0-9]", "_", name | lower)[-45:] ~ "_" ~ local_md5(name)[:8]) -%}
{% endmacro %}
