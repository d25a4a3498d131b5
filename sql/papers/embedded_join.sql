{#- One `stage` of a join on DuckDB. Between stages, linkorgs_db/embedded/papers.py searches and compares. -#}
{% from "matching/overrides.sql" import decisions %}
{% from "papers/duckdb.sql" import number %}
{% from "papers/measures.sql" import loosened %}
{% import "papers/direct.sql" as direct %}
{% import "papers/links.sql" as links %}
{% import "papers/network.sql" as network %}
{% set options = {
    "settings": settings,
    "measure": measure | literal,
    "max_distance": number(given.max_distance),
    "max_network_distance": number(given.max_network_distance),
    "matches_per_name": number(given.matches_per_name),
} %}
{% set sources = "CAST(%s AS text[])" % ("NULL" if given.sources is none else "[%s]" % given.sources | map("literal") | join(", ")) %}
{% set method = given.algorithm.removesuffix("-ml") | literal %}

{% if stage == "sample" %}
{{ direct.sides(options, blocked) }}
{{ decisions("overrides", "left_blocks", "right_blocks") }}
{{ direct.sample() }}

{% elif stage == "named_pairs" %}
SELECT left_id, right_id, l.name AS a, r.name AS b
FROM {{ pairs }} JOIN left_texts AS l ON l.id = left_id JOIN right_texts AS r ON r.id = right_id

{% elif stage == "within" %}
{% call primitives.step(target) %}FROM found WHERE distance <= {{ loosened(number(cut_off)) }}{% endcall %}

{% elif stage == "radius" %}
{{ direct.radius(options) }}
FROM radius

{% elif stage == "direct" %}
{{ direct.direct(options) }}
{% call primitives.step("routes") %}{{ network.no_routes() }}{% endcall %}
FROM cut_offs

{% elif stage == "first_aliases" %}
{% if given.algorithm == "lookup" %}{{ network.url_groups(sources) }}
{% elif given.sources is none %}{{ network.cluster_groups(method) }}
{% else %}{{ network.chosen_cluster_groups(method, sources) }}
{% endif %}
{{ network.first_aliases() }}

{% elif stage == "second_aliases" %}
{{ network.second_aliases() }}

{% elif stage == "same_text" %}
{{ network.same_text(turn, side) }}

{% elif stage == "route_count" %}
{{ network.route_count() }}
FROM route_count

{% elif stage == "routes" %}
{% call primitives.step("routes") %}{{ network.routes(first) }}{% endcall %}

{% elif stage == "unmeasured" %}
{{ links.unmeasured() }}

{% elif stage == "links" %}
{{ links.weighed(options) }}
{{ links.links(given.keep) }}
{{ links.named_links() }}
{% endif %}
