{#- DuckDB has no procedures, so for a client without Python, such as dbt, this gives the statements that
    refresh a saved link, from its row of linkorgs.links. -#}
{% import "links/refresh.sql" as refresh %}
{% from "duckdb/_statements.sql" import by_algorithm, with_options %}
{% from "links/view.sql" import create_view %}
{% from "options.sql" import of_join %}
{% macro quoted(column) %}coalesce('"' || replace({{ column }}, '"', '""') || '"', 'NULL'){% endmacro %}

CREATE OR REPLACE MACRO linkorgs.refresh_script(saved) AS
format({{ (create_view('"link_{0}"', "'{0}'") ~ ";" ~ refresh.create_tables()) | literal }}, saved.name)
{% for side in known.SIDES %}
{% set slots = [] %}{% for _ in known.ROLES %}{% set _ = slots.append("{%d}" % (loop.index + 1)) %}{% endfor %}
|| format({{ refresh.copy(side, "{0}", "{1}", *slots) | literal }}, saved.{{ side }}_table, {{ quoted("saved.%s_column" % side) }}
    {%- for role in known.ROLES %}, {{ quoted("saved.%s_%s" % (side, role)) }}{% endfor %})
{% endfor %}
|| replace({{ refresh.start("'<link>'", release | literal) | literal }}, '<link>', saved.name)
|| {% call with_options(of_join("saved.")) %}
{% call(steps, is_combined) by_algorithm(settings, {"left_rows": "FROM linkorgs_pending", "right_rows": "FROM linkorgs_right WHERE EXISTS (FROM linkorgs_pending)"}) %}
{% if is_combined %}
{{ steps.using(sizes="SELECT right_count, searched FROM linkorgs_run").statement("INSERT INTO linkorgs_scored FROM scored") }};
{% else %}
{{ steps.statement("INSERT INTO linkorgs_new_matches FROM links") }};
{% endif %}
{% endcall %}
|| {{ refresh.finish(settings) | literal }}
{% endcall %};
