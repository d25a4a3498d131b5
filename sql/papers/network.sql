{#- The network algorithms: each side reaches aliases of the directory, and the sides join on their groups.
    A group is a URL for `lookup`, and a cluster otherwise.

    Only the `first` side, the smaller, searches the whole directory. The second searches the groups that it reached. -#}
{% from "papers/text.sql" import texts %}

{#- A route counts as this many times its longer leg. -#}
{% set DETOUR = "CAST(1.5 AS float8)" %}

{#- Defines `alias_groups` (alias_id, group_id). `sources` is a text[], or NULL for all. -#}
{% macro url_groups(sources) %}
{% call primitives.step("alias_groups") %}
SELECT DISTINCT alias_id, url_id AS group_id FROM linkorgs.alias_urls WHERE {{ sources }} IS NULL OR source = ANY({{ sources }})
{% endcall %}
{% endmacro %}

{#- As in the papers an alias has one cluster, its likeliest; several only if they tie. -#}
{% macro _likeliest(memberships) %}
{% call primitives.step("alias_groups") %}
SELECT alias_id, group_id
FROM (SELECT *, max(probability) OVER (PARTITION BY alias_id) AS highest FROM ({{ memberships }}) AS memberships) AS compared
WHERE probability = highest
{% endcall %}
{% endmacro %}

{% macro cluster_groups(method) %}
{{ _likeliest("SELECT alias_id, cluster_id AS group_id, probability FROM linkorgs.clusters WHERE method = " ~ method) }}
{% endmacro %}

{#- The clusters were made from every source, so one that an unchosen source had a part in may owe its
    shape to that source. It falls apart into its URLs, which get negative ids. -#}
{% macro chosen_cluster_groups(method, sources) %}
{% set memberships %}
SELECT DISTINCT u.alias_id, CASE WHEN mixed.cluster_id IS NULL THEN p.cluster_id ELSE -1 - u.url_id END AS group_id, c.probability
FROM linkorgs.alias_urls AS u
JOIN linkorgs.cluster_urls AS p ON p.url_id = u.url_id AND p.method = {{ method }}
JOIN linkorgs.clusters AS c ON c.alias_id = u.alias_id AND c.cluster_id = p.cluster_id AND c.method = {{ method }}
LEFT JOIN (
    SELECT DISTINCT cluster_id
    FROM (SELECT source, url_id FROM linkorgs.alias_urls UNION ALL SELECT source, url_id FROM linkorgs.url_links) AS stated
    JOIN linkorgs.cluster_urls USING (url_id)
    WHERE method = {{ method }} AND NOT source = ANY({{ sources }})
) AS mixed ON mixed.cluster_id = p.cluster_id
WHERE u.source = ANY({{ sources }})
{% endset %}
{{ _likeliest(memberships) }}
{% endmacro %}

{#- Defines `first_aliases` (id, name, plain). -#}
{% macro first_aliases() %}
{% call primitives.step("first_aliases") %}
{{ texts("(SELECT alias_id AS id, alias AS name FROM linkorgs.aliases WHERE alias_id IN (SELECT alias_id FROM alias_groups)) AS grouped") }}
{% endcall %}
{% endmacro %}

{#- Defines <turn>_near (left_id, right_id, distance), from a name to an alias, for exact look-up. -#}
{% macro same_text(turn, side) %}
{% call primitives.step(turn ~ "_near") %}
SELECT n.id AS left_id, a.id AS right_id, CAST(0 AS float8) AS distance
FROM {{ side }}_texts AS n JOIN {{ turn }}_aliases AS a ON a.plain = n.plain
{% endcall %}
{% endmacro %}

{% macro _legs(turn) %}
{% call primitives.step(turn ~ "_legs") %}
SELECT n.left_id AS id, g.group_id, min(n.distance) AS distance
FROM {{ turn }}_near AS n JOIN alias_groups AS g ON g.alias_id = n.right_id
GROUP BY n.left_id, g.group_id
{% endcall %}
{% endmacro %}

{#- Defines `second_aliases`, from `first_near`. -#}
{% macro second_aliases() %}
{{ _legs("first") }}
{% call primitives.step("second_aliases") %}
SELECT * FROM first_aliases
WHERE id IN (SELECT alias_id FROM alias_groups WHERE group_id IN (SELECT group_id FROM first_legs))
{% endcall %}
{% endmacro %}

{#- Defines `route_count` (pairs), from `second_near`, so that too many routes can be refused before they are made. -#}
{% macro route_count() %}
{{ _legs("second") }}
{% call primitives.step("route_count") %}
SELECT coalesce(sum(CAST(a.names AS float8) * b.names), 0) AS pairs
FROM (SELECT group_id, count(*) AS names FROM first_legs GROUP BY group_id) AS a
JOIN (SELECT group_id, count(*) AS names FROM second_legs GROUP BY group_id) AS b USING (group_id)
{% endcall %}
{% endmacro %}

{#- Rows of (left_id, right_id, distance). -#}
{% macro routes(first) %}
{% set left, right = ("first", "second") if first == "left" else ("second", "first") %}
SELECT l.id AS left_id, r.id AS right_id, {{ DETOUR }} * min(greatest(l.distance, r.distance)) AS distance
FROM {{ left }}_legs AS l JOIN {{ right }}_legs AS r USING (group_id)
GROUP BY l.id, r.id
{% endmacro %}

{% macro no_routes() %}SELECT * FROM direct WHERE false{% endmacro %}
