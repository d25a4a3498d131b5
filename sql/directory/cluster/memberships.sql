{% from "directory/kinds.sql" import kind_weight %}

{# Rows of (term, source, cluster_id, part, alias_id, rank, weight, probability), where `probability` is
   P(cluster | term), from `rows` of (term, source, cluster_id, part, alias_id, rank, count, observed).

   Counts from different sources are on different scales. So a source has one vote for each cluster that
   it lists under the term, which grows only with the logarithm of the count, and it divides its votes in
   proportion to its counts. Observed use, such as a user's own records, counts ten times a register's
   entry. Weights are multiples of 1/1024, so that their sums do not depend on the order of adding. #}
{% macro memberships(rows) %}
WITH listed AS (
    SELECT term, source, cluster_id, part, min(rank) AS rank, sum(count * {{ kind_weight("rank") }}) AS amount,
        arg_min(alias_id, (rank, -count, alias_id)) AS alias_id,
        ceil(1024 * {{ kind_weight("min(rank)") }} * (1 + log10(greatest(sum(count), 1))))
            * CASE WHEN bool_or(observed) THEN 10 ELSE 1 END AS votes
    FROM {{ rows }}
    GROUP BY term, source, cluster_id, part
), shared AS (
    SELECT term, source, cluster_id, part, alias_id, rank,
        ceil(round(sum(votes) OVER by_source * amount / sum(amount) OVER by_source, 6)) / 1024 AS weight,
        amount >= 0.01 * max(amount) OVER by_source AS notable
    FROM listed
    SEMI JOIN (SELECT term FROM listed GROUP BY term HAVING count(*) > 1) USING (term)
    WINDOW by_source AS (PARTITION BY term, source)
)
SELECT term, source, cluster_id, part, alias_id, rank, weight,
    round(sum(weight) OVER (PARTITION BY term, cluster_id) / sum(weight) OVER (PARTITION BY term), 6) AS probability
FROM shared
WHERE notable
UNION ALL
-- Most terms have one row, and this spares them the sorting.
SELECT term, source, cluster_id, part, alias_id, rank, votes / 1024, 1 FROM listed ANTI JOIN shared USING (term)
{% endmacro %}
