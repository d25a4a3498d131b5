{#- The steps of the papers' algorithms, in the manner of sql/pipeline.sql.

    `spaces` lists the kinds of distance to provide for: "grams", "vectors", or both. With neither, whoever runs
    the steps supplies those that end in `near` or `distances`, all as rows of (left_id, right_id, distance). -#}
{% from "options.sql" import MEASURE %}
{% from "pipeline.sql" import reading %}
{% import "papers/direct.sql" as direct %}
{% import "papers/gram_search.sql" as by_grams %}
{% import "papers/links.sql" as links %}
{% import "papers/network.sql" as network %}
{% import "papers/text.sql" as text %}
{% import "papers/vector_search.sql" as by_vectors %}
{% set shared = primitives.shared %}
{% set SPACES = {"grams": by_grams, "vectors": by_vectors} %}

{% macro for_papers(settings, spaces) %}
{% set given = {"settings": settings, "spaces": spaces} %}
{{ reading() }}
{{ step("left_texts") }}        {{ shared(text.texts, "left_names") }}
{{ step("right_texts") }}       {{ shared(text.texts, "right_names") }}
{{ step("sizes") }}             {{ direct.sizes() }}
{{ step("sample") }}            {{ direct.sample() }}
{{ step("sample_distances") }}  {{ shared(distances, "sample", "left_texts", "right_texts", **given) }}
{{ step("radius") }}            {{ direct.radius(settings) }}
{{ step("near") }}              {{ shared(near, "left_texts", "right_texts", "radius", **given) }}
{{ step("allowed") }}           {{ direct.allowed() }}
{{ step("cut_offs") }}          {{ direct.cut_offs(settings) }}
{{ stream("direct") }}          {{ direct.direct() }}

{{ step("alias_groups") }}      {{ network.alias_groups() }}
{{ stream("grouped") }}         {{ network.grouped() }}
{{ step("first_aliases") }}     {{ shared(text.texts, "grouped") }}
{{ stream("network_radius") }}  SELECT network AS radius FROM cut_offs
{% for turn in ["first", "second"] %}
{{ step(turn ~ "_texts") }}     {{ network.side_texts(turn) }}
{{ stream(turn ~ "_searched") }} SELECT * FROM {{ turn }}_aliases WHERE NOT {{ network.IS_EXACT }}
{{ step(turn ~ "_near") }}      {{ shared(near, turn ~ "_texts", turn ~ "_searched", "network_radius", **given) }}
{{ step(turn ~ "_legs") }}      {{ network.legs(turn) }}
{% endfor %}
{{ step("second_aliases") }}    {{ network.second_aliases() }}
{{ step("routes") }}            {{ network.routes() }}

{{ step("unmeasured") }}        {{ links.unmeasured() }}
{{ step("other_distances") }}   {{ shared(distances, "unmeasured", "left_texts", "right_texts", **given) }}
{{ step("weighed") }}           {{ links.weighed(settings) }}
{{ step("rivalled") }}          {{ links.rivalled() }}
{{ stream("links") }}           {{ links.links() }}
{% endmacro %}

{#- Every pair of two sets of texts that lies within the radius. -#}
{% macro near(lefts, rights, radius, settings, spaces) %}
{% call(space, chosen) _in_each(spaces) %}
{{ space.near(_only(lefts, chosen), _only(rights, chosen), "(SELECT radius FROM %s)" % radius, settings) }}
{% endcall %}
{% endmacro %}

{% macro distances(pairs, lefts, rights, settings, spaces) %}
{% call(space, chosen) _in_each(spaces) %}
{{ space.distances(pairs, _only(lefts, "%s AND id IN (SELECT left_id FROM %s)" % (chosen, pairs)),
    _only(rights, "%s AND id IN (SELECT right_id FROM %s)" % (chosen, pairs)), settings) }}
{% endcall %}
{% endmacro %}

{% macro _in_each(spaces) %}
{% for name in spaces %}
({{ caller(SPACES[name], "%s %s 'embedding'" % (MEASURE, "=" if name == "vectors" else "<>")) }}){{ " UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro _only(texts, condition) %}(SELECT * FROM {{ texts }} WHERE {{ condition }}){% endmacro %}
