{#- The distances, and what each is worth. -#}
{% from "matching/probability.sql" import sigmoid %}
{% from "options.sql" import MEASURE %}

{#- For each measure: the default cut-offs between names and into the directory, and the intercept and slope
    of the distance-to-probability map. benchmarks/distance_scales.py fits the maps, and the direct cut-offs of
    the fractional measures. Counts of edits keep low cut-offs, since any two short names are a few edits apart. -#}
{% set SCALES = {
    "jaccard": (0.5, 0.1, 3.06, -7.02),
    "cosine": (0.3, 0.05, 2.52, -8.61),
    "qgram": (4, 1, 1.43, -0.16),
    "lv": (2, 0, 1.24, -0.27),
    "osa": (2, 0, 1.23, -0.27),
    "dl": (2, 0, 1.23, -0.27),
    "lcs": (4, 1, 1.87, -0.27),
    "hamming": (2, 0, 1.71, -1.01),
    "jw": (0.2, 0.03, 2.88, -16.07),
    "winkler": (0.14, 0.02, 2.3, -16.46),
    "soundex": (0, 0, -0.72, -5),
    "embedding": (0.85, 0.3, 4.91, -6.06),
} %}
{% set CUT_OFF, NETWORK_CUT_OFF, INTERCEPT, SLOPE = range(4) %}

{#- A cut-off that admits every pair. -#}
{% set UNBOUNDED = "CAST(1e9 AS float8)" %}

{#- One `part` of the join's scale. A heavy encoder brings its own map, and is cut at even odds. -#}
{% macro scale(settings, part) -%}
{% set own = settings.get("heavy_encoder", {}).get("distance_map") %}
{% set even = [-own.intercept / own.slope, 0] | max if own and own.slope < 0 else 0 %}
{% set scales = dict(SCALES, embedding=(even, even / 3, own.intercept, own.slope)) if own else SCALES %}
CAST(CASE {{ MEASURE }}{% for name, parts in scales.items() %} WHEN '{{ name }}' THEN {{ parts[part] }}{% endfor %} END AS float8)
{%- endmacro %}

{#- Cut-offs are inclusive, whichever way their last binary digit fell. -#}
{% macro loosened(cut_off) %}(least({{ cut_off }}, {{ UNBOUNDED }}) + CAST(1e-9 AS float8)){% endmacro %}

{#- Between two sets of `a` and `b` q-grams, of which `shared` are in both. -#}
{% macro gram_distance(measure, shared, a, b) -%}
CASE {{ measure }}
    WHEN 'jaccard' THEN CAST({{ a }} + {{ b }} - 2 * {{ shared }} AS float8) / ({{ a }} + {{ b }} - {{ shared }})
    WHEN 'cosine' THEN 1 - {{ shared }} / sqrt(CAST({{ a }} AS float8) * {{ b }})
    ELSE CAST({{ a }} + {{ b }} - 2 * {{ shared }} AS float8)
END
{%- endmacro %}

{#- Rows of (left_size, right_size, needed): the fewest q-grams that sets of two sizes must share to lie within
    the cut-off. Sizes too far apart have no row. Both relations have a column `size`. -#}
{% macro needed_overlaps(lefts, rights, measure, cut_off) %}
SELECT * FROM (
    SELECT a.size AS left_size, b.size AS right_size, CAST(ceil(greatest(0, CASE {{ measure }}
        WHEN 'jaccard' THEN (a.size + b.size) * similarity / (1 + similarity)
        WHEN 'cosine' THEN sqrt(CAST(a.size AS float8) * b.size) * similarity
        ELSE (a.size + b.size - {{ loosened(cut_off) }}) / 2
    END)) AS int) AS needed
    FROM (SELECT DISTINCT size FROM {{ lefts }}) AS a
    CROSS JOIN (SELECT DISTINCT size FROM {{ rights }}) AS b
    CROSS JOIN (SELECT greatest(1 - {{ loosened(cut_off) }}, 0) AS similarity) AS least_similar
) AS sizes
WHERE needed <= least(left_size, right_size)
{% endmacro %}

{#- The papers' ‖e₁ − e₂‖ / √dim, for vectors of length √dim. Rounding hides how each engine adds floats. -#}
{% macro embedding_distance(cosine) %}sqrt(greatest(2 - 2 * {{ primitives.rounded(cosine, 6) }}, 0)){% endmacro %}

{#- No pair below this cosine is within the cut-off. -#}
{% macro least_cosine(cut_off) %}(1 - power({{ loosened(cut_off) }}, 2) / 2 - 1e-5){% endmacro %}

{#- The distance-to-probability map, p = sigmoid(β₀ + β₁d). -#}
{% macro probability(settings, distance) -%}
{% set log_odds = "%s + %s * %s" % (scale(settings, INTERCEPT), scale(settings, SLOPE), distance) %}
CASE WHEN {{ distance }} IS NULL THEN 0 ELSE {{ primitives.rounded(sigmoid(log_odds), 6) }} END
{%- endmacro %}
