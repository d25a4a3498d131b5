{#- The keys that a left shard asks about, and how many of its names can match. -#}
{% from "matching/join.sql" import side_keys %}
{% from "spark/_side.sql" import read_side %}
{{ read_side("left", settings, blocked, websites, sources) }}
{{ side_keys("left", websites) }}
{% call primitives.stream("asked") %}SELECT DISTINCT key FROM left_keys{% endcall %}
{% call primitives.stream("size") %}
SELECT count(*) AS names FROM left_blocks WHERE id IN (SELECT id FROM left_forms WHERE core <> '')
{% endcall %}
