{#- Postgres's search by q-grams. Its filters lose no pair.

    With every set in one order, rare q-grams first, two sets that share enough share one of their first few.
    The first that they share bounds their overlap, and so do their sizes and the bits in which their bitmaps differ. -#}
{% from "papers/measures.sql" import gram_distance, loosened, needed_overlaps %}
{% from "papers/postgres.sql" import at_most, grams, shared_count %}

{% set BUCKETS, BITS = 8192, 256 %}
{#- Ends every set, so that sets which need share nothing still meet. -#}
{% set IN_EVERY_SET = 2 ** 63 - 1 %}

{#- Defines `commonness`: from a few of the names, how common the q-grams of each hash bucket are, from 0 to 63. -#}
{% macro prepare(options) %}
{% call primitives.step("commonness") %}
SELECT array_agg(CAST(5 * ln(1 + coalesce(uses, 0)) AS bigint) << 56 ORDER BY bucket) AS of_bucket
FROM generate_series(0, {{ BUCKETS - 1 }}) AS bucket
LEFT JOIN (
    SELECT gram & {{ BUCKETS - 1 }} AS bucket, count(*) AS uses
    FROM ((SELECT plain FROM left_texts LIMIT 2000) UNION ALL (SELECT plain FROM right_texts LIMIT 2000)) AS few,
        LATERAL ({{ grams("plain", options.q, options.measure) }}) AS cut
    GROUP BY 1
) AS counted USING (bucket)
{% endcall %}
{% endmacro %}

{#- Defines <texts>_points (id, grams, size, bitmap). Commonness fills a q-gram's top byte, so that sorting puts it in place. -#}
{% macro points(texts, options) %}
{% call primitives.step(texts ~ "_points") %}
SELECT id, grams, cardinality(grams) AS size,
    (SELECT bit_or(CAST(B'1' AS bit({{ BITS }})) >> CAST(gram & {{ BITS - 1 }} AS int)) FROM (SELECT unnest(grams) AS gram) AS each_gram) AS bitmap
FROM (
    SELECT id, ARRAY(
        SELECT DISTINCT (SELECT of_bucket || CAST(0 AS bigint) FROM commonness)[(gram & {{ BUCKETS - 1 }}) + 1] | (gram & {{ 2 ** 56 - 1 }})
        FROM ({{ grams("plain", options.q, options.measure) }} {{ primitives.evaluate_once }}) AS cut
        ORDER BY 1
    ) AS grams
    FROM {{ texts }} {{ primitives.evaluate_once }}
) AS sorted
{% endcall %}
{% endmacro %}

{% macro _prefixes(texts, needed, side, other) %}
SELECT id, size, bitmap, smallest, largest, unnest(prefix) AS gram, generate_series(size, needed, -1) AS rest
FROM (
    SELECT id, size, bitmap, smallest, largest, needed, (grams || {{ IN_EVERY_SET }})[:size - needed + 1] AS prefix
    FROM {{ texts }}_points
    JOIN (
        SELECT {{ side }}_size AS size, min(needed) AS needed, min({{ other }}_size) AS smallest, max({{ other }}_size) AS largest
        FROM {{ needed }} GROUP BY {{ side }}_size
    ) AS bounds USING (size)
) AS cut
{% endmacro %}

{#- Rows of (left_id, right_id, distance) for `pairs` of the texts `lefts` and `rights`. -#}
{% macro distances(pairs, lefts, rights, options) %}
SELECT left_id, right_id, {{ gram_distance(options.measure, "shared", "a", "b") }} AS distance
FROM (
    SELECT left_id, right_id, l.size AS a, r.size AS b, {{ shared_count("l.grams", "r.grams") }} AS shared
    FROM {{ pairs }} JOIN {{ lefts }}_points AS l ON l.id = left_id JOIN {{ rights }}_points AS r ON r.id = right_id {{ primitives.evaluate_once }}
) AS counted
{% endmacro %}

{#- Defines `name` (left_id, right_id, distance): every pair within `cut_off`. -#}
{% macro search(name, lefts, rights, cut_off, options, limits) %}
{% set bound = "(SELECT %s)" % loosened(cut_off) %}
{% call primitives.step(name ~ "_needed") %}{{ needed_overlaps(lefts ~ "_points", rights ~ "_points", options.measure, cut_off) }}{% endcall %}
{% call primitives.step(name ~ "_candidates") %}
SELECT l.id AS left_id, r.id AS right_id
FROM ({{ _prefixes(lefts, name ~ "_needed", "left", "right") }}) AS l
JOIN ({{ _prefixes(rights, name ~ "_needed", "right", "left") }}) AS r ON r.gram = l.gram
WHERE r.size >= l.smallest AND r.size <= l.largest
    AND {{ gram_distance(options.measure, "least(l.rest, r.rest)", "l.size", "r.size") }} <= {{ bound }}
    AND {{ gram_distance(options.measure, "least(l.rest, r.rest, (l.size + r.size - bit_count(l.bitmap # r.bitmap)) / 2)", "l.size", "r.size") }} <= {{ bound }}
LIMIT {{ limits.pairs + 1 }}
{% endcall %}
{% set candidates %}(
    SELECT DISTINCT * FROM {{ name }}_candidates
    WHERE {{ at_most("SELECT count(*) FROM %s_candidates" % name, limits.pairs, limits.too_many_pairs) }}
) AS candidates{% endset %}
{% call primitives.step(name) %}
SELECT * FROM ({{ distances(candidates, lefts, rights, options) }}) AS measured WHERE distance <= {{ bound }}
{% endcall %}
{% endmacro %}

{#- Defines `first_near`, for the directory. -#}
{% macro directory_search(lefts, cut_off, options, limits) %}
{{ points("first_aliases", options) }}
{{ search("first_near", lefts, "first_aliases", cut_off, options, limits) }}
{% endmacro %}
