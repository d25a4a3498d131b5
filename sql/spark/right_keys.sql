{#- A right shard's `postings` of every key, its rows with their ids, and its size. A row that an override
    names may be linked without being a candidate, so it `is_decided` and goes to every left shard. -#}
{% from "matching/candidates.sql" import index_keys %}
{% from "matching/join.sql" import side_keys %}
{% from "matching/overrides.sql" import as_typed, both_ways %}
{% from "spark/_side.sql" import read_side %}
{{ read_side("right", settings, blocked, websites, sources) }}
{{ side_keys("right", websites) }}
{% call primitives.step("every_key") %}FROM right_keys{% endcall %}
{{ index_keys("every_key", "every_key", "right_blocks", blocked) }}
{% call primitives.stream("identified") %}
SELECT id, name, block, url,
    {{ "%s IN (SELECT one FROM %s)" % (as_typed("name"), both_ways("overrides")) if overridden else "false" }} AS is_decided
FROM right_rows JOIN right_names USING (name)
{% endcall %}
{% call primitives.stream("size") %}SELECT count(*) AS names FROM right_blocks{% endcall %}
