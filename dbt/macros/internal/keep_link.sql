{#- Each saves and refreshes the link whose row of linkorgs.links is given, and returns the refresh's summary. -#}
{% macro default__keep_link(link) %}{{ linkorgs.unsupported() }}{% endmacro %}

{% macro postgres__keep_link(link) %}
    {%- set refresh = linkorgs.function_name("linkorgs_refresh") ~ "(" ~ linkorgs.literal(link["name"]) ~ ")" -%}
    {%- do return(run_query(linkorgs.save_link(link) ~ "; select " ~ refresh)[0][0]) -%}
{% endmacro %}

{% macro duckdb__keep_link(link) %}
    {%- if linkorgs.has_plugin() -%}
        {%- do return(run_query("select linkorgs_python_keep_link(" ~ linkorgs.literal(tojson(link)) ~ ")")[0][0]) -%}
    {%- endif -%}
    {%- set own = linkorgs.own_schema() -%}
    {%- set script = run_query("begin; " ~ linkorgs.save_link(link) ~ "; select " ~ own ~ ".refresh_script(saved) from "
        ~ own ~ ".links as saved where name = " ~ linkorgs.literal(link["name"]))[0][0] -%}
    {%- set summary = run_query(modules.re.sub('(?<![\\w."])linkorgs[.]', own | replace("\\", "\\\\") ~ ".", script))[0][0] -%}
    {%- do run_query("commit") -%}
    {%- do return(summary) -%}
{% endmacro %}

{% macro save_link(link) %}
    insert into {{ linkorgs.own_schema() }}.links as past ({{ link | join(", ") }})
    values (
        {%- for value in link.values() %}
        {{ "default" if value is none else linkorgs.literal(value) }}{{ "," if not loop.last }}
        {%- endfor %}
    )
    on conflict (name) do update set
        {%- for column in link if column not in ["name", "match_share"] %}
        {{ column }} = excluded.{{ column }},
        {%- endfor %}
        -- The frozen share lasts while the names' columns do.
        match_share = coalesce(excluded.match_share, case
            when (past.left_table, past.left_column, past.right_table, past.right_column, past.algorithm)
                = (excluded.left_table, excluded.left_column, excluded.right_table, excluded.right_column, excluded.algorithm)
            then past.match_share
        end)
{% endmacro %}
