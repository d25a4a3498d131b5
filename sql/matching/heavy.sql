{#- A heavy encoder's second opinion. Its cosine moves the default's log-odds by as much as it adds to what
    the default already knows; the weights are fitted when the encoder is added to a model. -#}
{% from "matching/candidates.sql" import NEIGHBOURS %}
{% from "matching/probability.sql" import sigmoid %}

{#- The default cannot tell pairs apart beyond this. At the low end, with the unrelated pairs, it has ruled
    a pair out, and the encoder speaks alone. -#}
{% set STATIC_LIMIT = 7 %}
{#- Greek to the scripts of Asia, and Han to Hangul. -#}
{% set OTHER_SCRIPTS = "'[\u0370-\u1cff\u2e80-\ud7a3]'" %}

{#- Defines the step `step` (id, vector, is_latin), for those of `profiles` whose id is in `ids`. -#}
{% macro heavy_profiles(step, ids, settings) %}
{% call primitives.step(step) %}
SELECT id, {{ primitives.heavy_vector("name", settings.heavy_encoder.identity) }} AS vector,
    NOT {{ primitives.matches("name", OTHER_SCRIPTS) }} AS is_latin
FROM (SELECT id, name FROM profiles WHERE id IN ({{ ids }}) {{ primitives.evaluate_once }}) AS wanted
{% endcall %}
{% endmacro %}

{#- Defines `heavy_neighbours` (left_id, block, right_id). Unlike `neighbours`, it also serves the names
    of which the static encoder knows no gram. -#}
{% macro heavy_neighbours(left_blocks, right_blocks, settings) %}
{% call primitives.step("unsettled") %}
SELECT b.id, b.block FROM {{ left_blocks }} AS b
WHERE NOT EXISTS (SELECT 1 FROM keyed AS k WHERE k.left_id = b.id AND k.block = b.block AND k.settled)
{% endcall %}
{{ heavy_profiles("heavy_searched", "SELECT id FROM unsettled UNION ALL SELECT id FROM " ~ right_blocks, settings) }}
{% for step, blocks in [("heavy_in_doubt", "unsettled"), ("heavy_searchable", right_blocks)] %}
{% call primitives.step(step) %}
SELECT b.id, b.block, h.vector FROM {{ blocks }} AS b JOIN heavy_searched AS h ON h.id = b.id
{% endcall %}
{% endfor %}
{% call primitives.stream("heavy_neighbours") %}
{{ primitives.nearest("heavy_in_doubt", "heavy_searchable", NEIGHBOURS, heavy=true) }}
{% endcall %}
{% endmacro %}

{% macro shift(by_script) -%}
CASE{% for script, weights in by_script | dictsort %} WHEN {{ "NOT " if script == "same_script" }}other_script
THEN CAST({{ weights.constant }} AS float8) + CAST({{ weights.static }} AS float8) * bounded + CAST({{ weights.cosine }} AS float8) * cosine
{% endfor %}END
{%- endmacro %}

{#- Defines `heavy_signals`, and from it and `static_probabilities` the step `probabilities`. -#}
{% macro heavy_probabilities(pairs, settings) %}
{% set mix = settings.heavy_encoder.mix %}
{{ heavy_profiles("heavy_profiles", "SELECT left_id FROM %s UNION ALL SELECT right_id FROM %s" % (pairs, pairs), settings) }}
{% call primitives.step("heavy_signals") %}
SELECT p.left_id, p.right_id, s.log_odds AS static, s.reason, a.is_latin <> b.is_latin AS other_script,
    least(greatest(coalesce(s.log_odds, -{{ STATIC_LIMIT }}), -{{ STATIC_LIMIT }}), {{ STATIC_LIMIT }}) AS bounded,
    {{ primitives.rounded(primitives.cosine("a.vector", "b.vector", heavy=true), 4) }} AS cosine
FROM {{ pairs }} AS p
JOIN heavy_profiles AS a ON a.id = p.left_id
JOIN heavy_profiles AS b ON b.id = p.right_id
LEFT JOIN static_probabilities AS s ON s.left_id = p.left_id AND s.right_id = p.right_id
{% endcall %}

{% call primitives.step("probabilities") %}
SELECT left_id, right_id, log_odds, {{ primitives.rounded(sigmoid("log_odds"), 6) }} AS probability,
    CASE WHEN static IS NULL OR (static < 0 AND log_odds > static + 2) THEN 'embedding' ELSE reason END AS reason
FROM (
    SELECT left_id, right_id, static, reason,
        {{ primitives.rounded("CASE WHEN reason = 'same name' THEN static WHEN bounded = -%d THEN bounded + %s ELSE static + %s END" % (STATIC_LIMIT, shift(mix.ruled_out), shift(mix.weighed)), 4) }} AS log_odds
    FROM heavy_signals
) AS shifted
WHERE static IS NOT NULL OR log_odds > -{{ STATIC_LIMIT }}
{% endcall %}
{% endmacro %}

{#- JSON for the pair `p`, whose row of `probabilities` is `q`: the cosine, and how far it moved the log-odds. -#}
{% macro heavy_explanation(settings) -%}
{% if settings.heavy_encoder is defined %}
(
    SELECT {{ primitives.json_object("'kind'", settings.heavy_encoder.kind | literal, "'cosine'", "h.cosine",
        "'effect'", primitives.rounded("coalesce(q.log_odds - greatest(h.static, h.bounded), 0)", 3)) }}
    FROM heavy_signals AS h WHERE h.left_id = p.left_id AND h.right_id = p.right_id
)
{% else %}
CAST(NULL AS json)
{%- endif %}
{%- endmacro %}
