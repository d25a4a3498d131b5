{#- What the functions' definitions have in common. -#}

{#- No caller's setting changes what the SQL means. pg_restore turns row_security off, which makes an error of
    reading a table that has a policy. Compiling so long a statement takes longer than running it. -#}
{% macro fixed_settings() %}
SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on SET row_security = on SET jit = off
{%- endmacro %}

{#- Steps are CTEs, whose sizes the planner cannot know, so it is told how to join them.
    For whole tables: by hash, which takes linear time however wrong the estimates are. -#}
{% macro bulk_settings() %}
{{ fixed_settings() }} SET work_mem = '128MB'
SET enable_nestloop = off SET enable_mergejoin = off SET enable_hashjoin = on SET enable_hashagg = on
SET enable_memoize = off SET plan_cache_mode = force_generic_plan
{%- endmacro %}

{#- For a name or two: through indexes, with one plan a session and no hash tables to set up. -#}
{% macro small_settings() %}
{{ fixed_settings() }} SET plan_cache_mode = force_generic_plan SET enable_nestloop = on
SET enable_hashjoin = off SET enable_mergejoin = off SET enable_hashagg = off SET enable_memoize = off
SET enable_bitmapscan = off SET enable_seqscan = off
{%- endmacro %}

{#- For a function that runs for each pair of a cross join, where every setting costs time.
    Its plans outlive the day when the store was empty and a scan was cheapest. -#}
{% macro lookup_settings() %}SET enable_seqscan = off SET jit = off SET row_security = on{% endmacro %}

{#- A text expression: the caller's SQL, rendered for the values that the PL/pgSQL variables named in the
    keyword arguments have. Each argument lists the values that its variable can take. -#}
{% macro by_choice() %}{{ _choose(caller, kwargs | items | list, []) }}{% endmacro %}

{% macro _choose(render, open, chosen) -%}
{% if open %}
CASE {{ open[0][0] }}
{% for value in open[0][1] %}
WHEN {{ value | literal if value is string else value }} THEN {{ _choose(render, open[1:], chosen + [value]) }}
{% endfor %}
END
{%- else %}
$steps${{ render(*chosen) }}$steps$
{%- endif %}
{%- endmacro %}

{#- Rows of (name, block, url) from a linkorgs.side. The subqueries hide its size from the planner, whose
    estimates would otherwise grow with each join until it split every hash table into files. -#}
{% macro side_rows(side) -%}
SELECT {{ primitives.bytewise("name") }} AS name, block, url FROM (
    SELECT unnest((SELECT ({{ side }}).names)) AS name, unnest((SELECT ({{ side }}).blocks)) AS block,
        unnest((SELECT ({{ side }}).urls)) AS url
) AS listed
{%- endmacro %}

{#- A relation of (id, name) for one text expression. -#}
{% macro one_name(name) -%}
(SELECT {{ primitives.name_id(name) }} AS id, {{ primitives.bytewise(name) }} AS name) AS given
{%- endmacro %}

{#- PL/pgSQL that refuses a name over the limit. -#}
{% macro check_length(name, limit) %}
IF octet_length({{ name }}) > {{ limit }} AND length({{ name }}) > {{ limit }} THEN
    RAISE string_data_right_truncation USING
        MESSAGE = format('%L... is over the limit of {{ "{:,}".format(limit) }} characters', left({{ name }}, 40));
END IF;
{% endmacro %}
