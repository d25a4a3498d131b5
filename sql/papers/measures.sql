{#- The distances, and what each is worth. Every argument is a SQL expression. -#}
{% from "matching/probability.sql" import sigmoid %}

{#- For each measure: the default cut-offs between names and into the directory, and the intercept and slope
    of the distance-to-probability map. benchmarks/distance_scales.py fits them. -#}
{% set SCALES = {
    "jaccard": (0.45, 0.1, 4, -9),
    "cosine": (0.3, 0.05, 4, -13),
    "qgram": (8, 1, 3, -0.4),
    "lv": (4, 0, 3, -0.6),
    "osa": (4, 0, 3, -0.6),
    "dl": (4, 0, 3, -0.6),
    "lcs": (6, 1, 3, -0.4),
    "hamming": (2, 0, 3, -1),
    "jw": (0.15, 0.03, 4, -25),
    "winkler": (0.1, 0.02, 4, -40),
    "soundex": (0, 0, -1, -5),
    "embedding": (0.75, 0.3, 6, -8),
} %}
{% set CUT_OFF, NETWORK_CUT_OFF, INTERCEPT, SLOPE = range(4) %}

{#- A cut-off that admits every pair. -#}
{% set UNBOUNDED = "CAST(1e9 AS float8)" %}

{% macro scale(measure, part) -%}
CAST(CASE {{ measure }}{% for name, parts in SCALES.items() %} WHEN '{{ name }}' THEN {{ parts[part] }}{% endfor %} END AS float8)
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
    FROM (SELECT DISTINCT size FROM {{ lefts }}) AS a, (SELECT DISTINCT size FROM {{ rights }}) AS b,
        (SELECT greatest(1 - {{ loosened(cut_off) }}, 0) AS similarity) AS least_similar
) AS sizes
WHERE needed <= least(left_size, right_size)
{% endmacro %}

{#- The papers' ‖e₁ − e₂‖ / √dim, for vectors of length √dim. Rounding hides how each engine adds floats. -#}
{% macro embedding_distance(cosine) %}sqrt(greatest(2 - 2 * {{ primitives.rounded(cosine, 6) }}, 0)){% endmacro %}

{#- No pair below this cosine is within the cut-off. -#}
{% macro least_cosine(cut_off) %}(1 - power({{ loosened(cut_off) }}, 2) / 2 - 1e-5){% endmacro %}

{#- The distance-to-probability map, p = sigmoid(β₀ + β₁d). A heavy encoder brings its own coefficients. -#}
{% macro probability(measure, distance, settings) -%}
{% set log_odds = "%s + %s * %s" % (scale(measure, INTERCEPT), scale(measure, SLOPE), distance) %}
{% if settings.heavy_encoder is defined and settings.heavy_encoder.distance_map is defined %}
{% set own = settings.heavy_encoder.distance_map %}
{% set log_odds = "CASE WHEN %s = 'embedding' THEN %s + %s * %s ELSE %s END" % (measure, own.intercept, own.slope, distance, log_odds) %}
{% endif %}
CASE WHEN {{ distance }} IS NULL THEN 0 ELSE {{ primitives.rounded(sigmoid(log_odds), 6) }} END
{%- endmacro %}
