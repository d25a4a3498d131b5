{# The default algorithm's way into the clusters, as new_<table>. `pieces` is (record, piece). #}
{% from "directory/cluster/memberships.sql" import memberships %}
{% from "directory/kinds.sql" import kind_rank, ranked_kind %}

CREATE TABLE parts AS
SELECT record, source, page, (dense_rank() OVER (PARTITION BY cluster_id ORDER BY piece) - 1)::int AS part
FROM records
JOIN pieces USING (record);

CREATE VIEW new_directory_bridges AS
WITH tied AS (SELECT DISTINCT cluster_id, tie, ties.source, part FROM ties JOIN parts USING (record))
SELECT DISTINCT cluster_id, one.part, other.part AS other_part, other.source AS other_source
FROM tied AS one
JOIN tied AS other USING (cluster_id, tie)
WHERE one.part <> other.part;

{% for column in key_columns %}
{% set rows %}(
    SELECT {{ ["name", "core", "stem"][loop.index0] }} AS term, source, cluster_id, coalesce(part, 0) AS part, alias_id, rank, count, observed
    FROM clustered_uses
    LEFT JOIN parts USING (source, page)
    {% if not loop.first %}
    -- A ticker or one short word counts only as written: "Cat Ltd" is not CAT, nor "Dover Corp" Dover.
    WHERE rank <> {{ kind_rank("'ticker'") }} AND NOT (words = 1 AND short_word)
    {% endif %}
){% endset %}
CREATE VIEW new_{{ column }}s AS
WITH found AS MATERIALIZED ({{ memberships(rows) }}),
-- A key of very many clusters says next to nothing, and would make very many candidates.
likeliest AS (
    FROM found WHERE probability = 1
    UNION ALL
    FROM found WHERE probability < 1
    QUALIFY dense_rank() OVER (PARTITION BY term ORDER BY probability DESC, cluster_id) <= 20
)
SELECT {{ column }} AS key, source, cluster_id, probability, alias, {{ ranked_kind("rank") }} AS kind, weight, part
FROM likeliest
JOIN keys USING (alias_id)
JOIN aliases USING (alias_id);
{% endfor %}
