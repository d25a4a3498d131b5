{% macro saved_link(left, left_column, right, right_column, name=none) -%}
    {%- set options = dict.fromkeys([
        "left_block", "right_block", "left_url", "right_url", "keep", "min_confidence", "match_share", "sources",
        "algorithm", "measure", "q", "max_distance", "max_network_distance", "matches_per_name"
    ]) -%}
    {%- for option in kwargs if option not in options -%}
        {%- do exceptions.raise_compiler_error(
            "linkorgs.saved_link has no option '" ~ option ~ "'. Its options are " ~ options | join(", ") ~ ".") -%}
    {%- endfor -%}
    {%- set link = dict(options, **kwargs) -%}
    {%- do link.update({
        "name": name or linkorgs.link_name(this),
        "left_table": linkorgs.table_name(left), "left_column": left_column,
        "right_table": linkorgs.table_name(right), "right_column": right_column
    }) -%}
    {#- Compiling changes nothing. Nor does --empty, whose tables would freeze a wrong match share. -#}
    {%- if execute and flags.WHICH in ["run", "build", "retry"] and not invocation_args_dict.get("empty") -%}
        {%- set summary = run_query(adapter.dispatch("keep_link", "linkorgs")(link))[0][0] -%}
        {%- do log("linkorgs: " ~ summary, info=true) -%}
    {%- endif -%}
    (
        select left_name, right_name, block, probability, confidence, distance, reason
        from linkorgs.matches
        where link = {{ linkorgs.literal(link["name"]) }}
    )
{%- endmacro %}

{% macro default__keep_link(link) %}{{ linkorgs.unsupported() }}{% endmacro %}

{% macro duckdb__keep_link(link) %}
    select {{ linkorgs.function_name("linkorgs_python_keep_link") }}({{ linkorgs.literal(tojson(link)) }})
{% endmacro %}

{% macro postgres__keep_link(link) %}
    insert into linkorgs.links as past ({{ link | join(", ") }})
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
        end);
    select {{ linkorgs.function_name("linkorgs_refresh") }}({{ linkorgs.literal(link["name"]) }})
{% endmacro %}
