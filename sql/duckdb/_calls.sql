{# How the macros reach Python. The transaction's start time tells it when to look for a new model or directory. #}
{% macro udf(name) -%}
linkorgs_python_{{ name }}(epoch_us(now()), {{ varargs | join(", ") }})
{%- endmacro %}

{# A user's table as one value. No CTE is in scope here, so none can shadow that table. #}
{% macro side(table, column, block="NULL", url="NULL") -%}
(
    SELECT list({'name': name, 'block': block, 'url': url})
    FROM (
        SELECT
            COLUMNS([{{ column }}])::text,
            {% for optional in (block, url) %}
            CASE WHEN {{ optional }} IS NOT NULL THEN COLUMNS([coalesce({{ optional }}, {{ column }})])::text END,
            {% endfor %}
        FROM query_table({{ table }})
    ) AS side (name, block, url)
)
{%- endmacro %}

{# Read by the caller's own query, so decisions that it has not committed yet count too. #}
{% macro overrides() -%}
(
    WITH no_overrides AS (
        SELECT '' AS left_name, '' AS right_name, '' AS block, false AS accepted WHERE false
    )
    SELECT list({'left_name': left_name, 'right_name': right_name, 'block': block, 'accepted': accepted})
    FROM query_table(linkorgs_python_table_or('overrides', 'no_overrides'))
)
{%- endmacro %}

{# The options as one value. Those that are not `accepted` as arguments stay unset. #}
{% macro options(types, accepted) -%}
struct_pack(
    {% for name, type in types.items() %}
    {{ name }} := {{ name if name in accepted else "NULL" }}::{{ type }}{{ "," if not loop.last }}
    {% endfor %}
)
{%- endmacro %}
