{# The directory as if only some sources had been loaded: rows of (id, looseness, cluster_id, probability, alias, kind).

   `reached` holds each name's rows of directory_keys. Dropping the other sources' rows is not enough, because one of them may be
   what joined two parts of a cluster. Parts stay together while chosen sources bridge them, and a piece
   without the cluster's first part gets a negative id. #}
{% macro chosen_sources(reached) %}
(
    WITH RECURSIVE chosen_keys AS (
        SELECT * FROM {{ reached }} AS listed WHERE listed.source = ANY((options).sources)
    ), reachable_parts (cluster_id, part, reached) AS (
        SELECT cluster_id, part, part FROM chosen_keys
        UNION
        SELECT so_far.cluster_id, so_far.part, bridge.other_part
        FROM reachable_parts AS so_far
        JOIN linkorgs.directory_bridges AS bridge ON bridge.cluster_id = so_far.cluster_id AND bridge.part = so_far.reached
        WHERE bridge.other_source = ANY((options).sources)
    ), cluster_pieces AS (
        SELECT cluster_id, part,
            CASE WHEN min(reached) = 0 THEN cluster_id ELSE -(cluster_id * 1000000 + min(reached)) END AS piece
        FROM reachable_parts
        GROUP BY cluster_id, part
    )
    SELECT id, looseness, piece AS cluster_id,
        sum(weight) OVER (PARTITION BY id, looseness, piece) / sum(weight) OVER (PARTITION BY id, looseness) AS probability,
        alias, kind
    FROM chosen_keys
    JOIN cluster_pieces USING (cluster_id, part)
)
{% endmacro %}
