{#- Fails if fewer than `at_least` of the rows have a value in the column. A model without rows fails too. -#}
{% test match_rate(model, column_name, at_least) %}
{%- if at_least is not number or not 0 <= at_least <= 1 -%}
    {%- do exceptions.raise_compiler_error("linkorgs.match_rate needs at_least, a share from 0 to 1.") -%}
{%- endif %}
select count(*) as all_rows, count({{ column_name }}) as matched_rows
from {{ model }}
having count({{ column_name }}) < {{ at_least }} * count(*) {{ "or count(*) = 0" if not invocation_args_dict.get("empty") }}
{% endtest %}
