{#- The search by q-grams, in SQL. Its filters lose no pair.

    With every set in one order, rare q-grams first, two sets that share enough share one of their first few.
    The first that they share bounds their overlap, and so do their sizes and the bits in which their bitmaps differ. -#}
{% from "papers/measures.sql" import gram_distance, loosened, needed_overlaps %}
{% from "options.sql" import MEASURE, Q %}
{% import "papers/" ~ engine ~ ".sql" as supplied %}

{% set BUCKETS = 8192 %}
{#- Ends every set, so that sets which need share nothing still meet. -#}
{% set IN_EVERY_SET = 2 ** 63 - 1 %}

{#- Rows of (left_id, right_id, distance), for `pairs` of the texts `lefts` and `rights`. -#}
{% macro distances(pairs, lefts, rights, settings) %}
WITH {% for side, texts in [("left", lefts), ("right", rights)] %}
{{ side }}_points AS MATERIALIZED (SELECT id, {{ supplied.gram_set("plain", Q, MEASURE) }} AS grams FROM {{ texts }} AS texts){{ "," if loop.first }}
{% endfor %}
{{ _measured(pairs) }}
{% endmacro %}

{% macro _measured(pairs) %}
SELECT left_id, right_id, {{ gram_distance(MEASURE, "shared", "a", "b") }} AS distance
FROM (
    SELECT left_id, right_id, array_length(l.grams, 1) AS a, array_length(r.grams, 1) AS b, {{ supplied.shared_count("l.grams", "r.grams") }} AS shared
    FROM {{ pairs }} JOIN left_points AS l ON l.id = left_id JOIN right_points AS r ON r.id = right_id {{ primitives.evaluate_once }}
) AS counted
{% endmacro %}

{% macro _prefixes(side, other) %}
SELECT id, size, bitmap, smallest, largest, unnest(prefix) AS gram, {{ primitives.series("size", "needed", -1) }} AS rest
FROM (
    SELECT id, size, bitmap, smallest, largest, needed, (grams || ARRAY[{{ IN_EVERY_SET }}])[:size - needed + 1] AS prefix
    FROM {{ side }}_points
    JOIN (
        SELECT {{ side }}_size AS size, min(needed) AS needed, min({{ other }}_size) AS smallest, max({{ other }}_size) AS largest
        FROM overlaps_needed GROUP BY {{ side }}_size
    ) AS bounds USING (size)
) AS cut
{% endmacro %}

{#- The same rows for every pair within `cut_off`, and perhaps a few beyond it. -#}
{% macro near(lefts, rights, cut_off, settings) %}
{% set bound = "(SELECT %s)" % loosened(cut_off) %}
-- From a few of the names, how common the q-grams of each hash bucket are, from 0 to 63, in a number's top byte.
WITH commonness AS MATERIALIZED (
    SELECT gram & {{ BUCKETS - 1 }} AS bucket, CAST(5 * ln(1 + count(*)) AS bigint) << 56 AS rank
    FROM (
        SELECT unnest({{ supplied.gram_set("plain", Q, MEASURE) }}) AS gram
        FROM ((SELECT plain FROM {{ lefts }} AS texts LIMIT 2000) UNION ALL (SELECT plain FROM {{ rights }} AS texts LIMIT 2000)) AS few
    ) AS cut
    GROUP BY 1
),
{% for side, texts in [("left", lefts), ("right", rights)] %}
{{ side }}_points AS MATERIALIZED ({{ supplied.gram_points(texts, Q, MEASURE, BUCKETS) }}),
{% endfor %}
overlaps_needed AS MATERIALIZED ({{ needed_overlaps("left_points", "right_points", MEASURE, cut_off) }}),
meetings AS MATERIALIZED (
    SELECT l.id AS left_id, r.id AS right_id
    FROM ({{ _prefixes("left", "right") }}) AS l
    JOIN ({{ _prefixes("right", "left") }}) AS r ON r.gram = l.gram
    WHERE r.size >= l.smallest AND r.size <= l.largest
        AND {{ gram_distance(MEASURE, "least(l.rest, r.rest)", "l.size", "r.size") }} <= {{ bound }}
        AND {{ gram_distance(MEASURE, "least(l.rest, r.rest, (l.size + r.size - %s) / 2)" % supplied.differing_bits("l.bitmap", "r.bitmap"), "l.size", "r.size") }} <= {{ bound }}
    LIMIT {{ limits.MAX_PAIRS + 1 }}
),
met AS (
    SELECT DISTINCT * FROM meetings
    WHERE {{ primitives.require("(SELECT count(*) FROM meetings) <= %d" % limits.MAX_PAIRS, limits.TOO_MANY_PAIRS | literal) }}
)
SELECT * FROM ({{ _measured("met") }}) AS measured WHERE distance <= {{ bound }}
{% endmacro %}
