{#- Fails for each name that has several rows `within` the same values of those columns. NULL is a value there. -#}
{% test unique_link(model, column_name, within=[]) %}
{%- set columns = ([column_name] + ([within] if within is string else within)) | join(", ") %}
select {{ columns }}, count(*) as links
from {{ model }}
where {{ column_name }} is not null
group by {{ columns }}
having count(*) > 1
{% endtest %}
