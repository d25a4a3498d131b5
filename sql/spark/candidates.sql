{#- The keys that a left shard has `followed`, from the whole right side's `key_counts`; and with those keys'
    `postings`, its `keyed` candidates. -#}
{% from "matching/candidates.sql" import CANDIDATES, keyed_candidates %}
{% from "matching/join.sql" import side_keys %}
{% from "spark/_side.sql" import read_side %}
{{ read_side("left", settings, blocked, websites, sources) }}
{{ side_keys("left", websites) }}
{{ keyed_candidates("left_keys", "left_blocks", blocked, CANDIDATES[keep]) }}
{% call primitives.stream("followed") %}SELECT DISTINCT key{{ ", scope" if blocked }} FROM followed_keys{% endcall %}
