{#- The network algorithms: each side reaches aliases of the directory, and the sides join on their groups.
    A group is a URL for `lookup`, and a cluster otherwise.

    Only the first side, the smaller, searches the whole directory. The second searches the groups that it reached. -#}
{% from "papers/measures.sql" import loosened %}

{#- A route counts as this many times its longer leg. -#}
{% set DETOUR = "CAST(1.5 AS float8)" %}
{% set IS_EXACT = "((options).algorithm = 'lookup' AND (options).max_network_distance IS NULL)" %}
{% set LEFT_IS_FIRST = "(SELECT lefts <= rights FROM sizes)" %}

{#- Rows of (alias_id, group_id). As in the papers an alias has one cluster, its likeliest; several only if they tie. -#}
{% macro alias_groups() %}
{% set method, sources = "split_part((options).algorithm, '-', 1)", "(options).sources" %}
SELECT DISTINCT alias_id, url_id AS group_id FROM linkorgs.alias_urls
WHERE {{ method }} = 'lookup' AND ({{ sources }} IS NULL OR source = ANY({{ sources }}))
UNION ALL
SELECT alias_id, group_id
FROM (
    SELECT *, max(probability) OVER (PARTITION BY alias_id) AS highest
    FROM (
        SELECT alias_id, cluster_id AS group_id, probability FROM linkorgs.clusters WHERE {{ sources }} IS NULL AND method = {{ method }}
        UNION ALL
        -- The clusters were made from every source, so one that an unchosen source had a part in may owe its
        -- shape to that source. It falls apart into its URLs, which get negative ids.
        SELECT DISTINCT u.alias_id, CASE WHEN mixed.cluster_id IS NULL THEN p.cluster_id ELSE -1 - u.url_id END, c.probability
        FROM linkorgs.alias_urls AS u
        JOIN linkorgs.cluster_urls AS p ON p.url_id = u.url_id AND p.method = {{ method }}
        JOIN linkorgs.clusters AS c ON c.alias_id = u.alias_id AND c.cluster_id = p.cluster_id AND c.method = {{ method }}
        LEFT JOIN (
            SELECT DISTINCT cluster_id
            FROM (SELECT source, url_id FROM linkorgs.alias_urls UNION ALL SELECT source, url_id FROM linkorgs.url_links) AS stated
            JOIN linkorgs.cluster_urls USING (url_id)
            WHERE method = {{ method }} AND NOT source = ANY({{ sources }})
        ) AS mixed ON mixed.cluster_id = p.cluster_id
        WHERE {{ sources }} IS NOT NULL AND u.source = ANY({{ sources }})
    ) AS memberships
) AS compared
WHERE {{ method }} IN ('markov', 'bipartite') AND probability = highest
{% endmacro %}

{% macro grouped() %}
SELECT alias_id AS id, {{ primitives.bytewise("alias") }} AS name FROM linkorgs.aliases
WHERE (options).algorithm NOT IN ('fuzzy', 'ml') AND alias_id IN (SELECT alias_id FROM alias_groups)
{% endmacro %}

{% macro side_texts(turn) %}
{% for side in ["left", "right"] %}
SELECT * FROM {{ side }}_texts
WHERE (options).algorithm NOT IN ('fuzzy', 'ml') AND {{ "NOT" if (side == "left") != (turn == "first") }} {{ LEFT_IS_FIRST }}
{{ "UNION ALL" if loop.first }}
{% endfor %}
{% endmacro %}

{#- Rows of (id, group_id, distance), from a name to its nearest alias in each group. -#}
{% macro legs(turn) %}
SELECT n.left_id AS id, g.group_id, min(n.distance) AS distance
FROM (
    SELECT * FROM {{ turn }}_near WHERE distance <= (SELECT {{ loosened("radius") }} FROM network_radius)
    UNION ALL
    SELECT t.id, a.id, 0 FROM {{ turn }}_texts AS t JOIN {{ turn }}_aliases AS a ON a.plain = t.plain WHERE {{ IS_EXACT }}
) AS n
JOIN alias_groups AS g ON g.alias_id = n.right_id
GROUP BY n.left_id, g.group_id
{% endmacro %}

{% macro second_aliases() %}
SELECT * FROM first_aliases
WHERE id IN (SELECT alias_id FROM alias_groups WHERE group_id IN (SELECT group_id FROM first_legs))
{% endmacro %}

{#- Rows of (left_id, right_id, distance). Too many are refused before they are made. -#}
{% macro routes() %}
WITH route_count AS MATERIALIZED (
    SELECT coalesce(sum(CAST(a.names AS float8) * b.names), 0) AS pairs
    FROM (SELECT group_id, count(*) AS names FROM first_legs GROUP BY group_id) AS a
    JOIN (SELECT group_id, count(*) AS names FROM second_legs GROUP BY group_id) AS b USING (group_id)
),
few_enough AS MATERIALIZED (
    SELECT *, {{ LEFT_IS_FIRST }} AS is_left FROM first_legs
    WHERE {{ primitives.require("(SELECT pairs FROM route_count) <= %d" % limits.MAX_PAIRS, limits.TOO_MANY_PAIRS | literal) }}
)
SELECT CASE WHEN is_left THEN a.id ELSE b.id END AS left_id, CASE WHEN is_left THEN b.id ELSE a.id END AS right_id,
    {{ DETOUR }} * min(greatest(a.distance, b.distance)) AS distance
FROM few_enough AS a JOIN second_legs AS b USING (group_id)
GROUP BY 1, 2
{% endmacro %}
