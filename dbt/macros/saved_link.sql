{% macro saved_link(left, left_column, right, right_column, name=none) -%}
    {%- set link = {
        "name": name or linkorgs.link_name(this),
        "left_table": linkorgs.table_name(left), "left_column": left_column,
        "right_table": linkorgs.table_name(right), "right_column": right_column
    } -%}
    {#- Compiling changes nothing. Nor does --empty, whose tables would freeze a wrong match share. -#}
    {%- if execute and flags.WHICH in ["run", "build", "retry"] and not invocation_args_dict.get("empty") -%}
        {%- do linkorgs.require_setup() -%}
        {%- set options = run_query("select name from " ~ linkorgs.own_schema() ~ ".options").columns[0].values() -%}
        {%- for option in kwargs if option not in options -%}
            {%- do exceptions.raise_compiler_error(
                "linkorgs.saved_link has no option '" ~ option ~ "'. Its options are " ~ options | join(", ") ~ ".") -%}
        {%- endfor -%}
        {%- do link.update(dict.fromkeys(options), **kwargs) -%}
        {%- do log("linkorgs: " ~ adapter.dispatch("keep_link", "linkorgs")(link), info=true) -%}
    {%- endif -%}
    (
        select left_name, right_name, block, probability, confidence, distance, reason
        from {{ linkorgs.own_schema() }}.matches
        where link = {{ linkorgs.literal(link["name"]) }}
    )
{%- endmacro %}
