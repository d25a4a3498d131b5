{#- One `step` of a refresh, as the client runs it on the user's database. -#}
{% import "links/refresh.sql" as refresh %}
{% from "links/changes.sql" import side_rows %}
{% if step == "start" %}
{% if engine == "postgres" %}
-- The planner takes a link that its statistics have not seen for a single row.
SET LOCAL enable_nestloop = off;
SET LOCAL jit = off;
SET LOCAL work_mem = '128MB';
{% endif %}
{{ refresh.create_tables() }}
INSERT INTO linkorgs_left {{ side_rows(*left) }};
INSERT INTO linkorgs_right {{ side_rows(*right) }};
{{ refresh.compare(link | literal, release) }}
{% elif step == "forget" %}
{{ refresh.forget() }}
SELECT EXISTS (SELECT 1 FROM linkorgs_pending), searched FROM linkorgs_run
{% elif step == "store" %}
{{ refresh.store() }}
SELECT starts_over FROM linkorgs_run
{% elif step == "finish" %}
{{ refresh.gather_scores() }}
{{ refresh.rank(settings, keep) }}
{{ refresh.finish(settings) }}
{{ refresh.summary() }}
{% elif step == "clean_up" %}
{{ refresh.drop_tables() }}
{% endif %}
