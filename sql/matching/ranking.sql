{#- From scores to links: which of a left name's candidates to keep. -#}
{% from "matching/confidence.sql" import confidence, confidence_among_several, terms, with_rivals %}

{#- Greedy assignment. Each round takes the pairs that are the best left to both of their names. -#}
{% macro one_to_one(links) %}
{% set columns = "left_id, block, right_id, right_block, probability, evidence, confidence, reason" %}
WITH RECURSIVE rounds AS (
    SELECT {{ columns }}, false AS chosen FROM {{ links }}
    UNION ALL
    SELECT {{ columns }}, mutual
    FROM (
        SELECT *, bool_or(mutual) OVER (PARTITION BY left_id, block)
            OR bool_or(mutual) OVER (PARTITION BY right_id, right_block) AS taken
        FROM (
            {% set order = "ORDER BY evidence DESC, right_id = left_id DESC, left_id, block, right_id" %}
            SELECT {{ columns }}, row_number() OVER (PARTITION BY left_id, block {{ order }}) = 1
                AND row_number() OVER (PARTITION BY right_id, right_block {{ order }}) = 1 AS mutual
            FROM rounds WHERE NOT chosen
        ) AS compared
    ) AS claimed
    WHERE mutual OR NOT taken
)
SELECT {{ columns }} FROM rounds WHERE chosen
{% endmacro %}

{#- Defines `links` (left_id, block, right_id, probability, confidence, reason). `share` and `min_confidence` are expressions. -#}
{% macro links(scores, settings, keep, share, min_confidence) %}
{% set of_best, of_any = confidence(settings.confidence.best), confidence_among_several(settings.confidence.any) %}
{% call primitives.step("confident" if keep == "one-to-one" else "links") %}
SELECT * FROM (
    SELECT left_id, block, right_id, right_block, probability, evidence, reason,
        CASE WHEN reason = 'override' THEN 1
        {% if keep == "all" %}
            WHEN place = 1 THEN greatest({{ of_best }}, {{ of_any }})
        {% else %}
            WHEN place = 1 THEN {{ of_best }}
        {% endif %}
        {% if keep != "best" %}
            ELSE {{ of_any }}
        {% endif %}
        END AS confidence
    FROM (
        SELECT *, {{ terms(share) }}
        FROM ({{ with_rivals(scores) }}) AS rivalled
        {{ "WHERE place = 1" if keep == "best" }}
    ) AS weighed {{ primitives.evaluate_once }}
) AS judged
WHERE confidence >= {{ min_confidence }}
{% endcall %}
{% if keep == "one-to-one" %}
{% call primitives.step("links") %}{{ one_to_one("confident") }}{% endcall %}
{% endif %}
{% endmacro %}

{#- The rows of `linkorgs_join`. Both `names` have (id, name). -#}
{% macro named_links(left_names, right_names) %}
SELECT l.name AS left_name, r.name AS right_name, nullif(k.block, '') AS block, k.probability, k.confidence,
    {{ primitives.rounded("1 - k.probability", 6) }} AS distance, k.reason
FROM links AS k
JOIN {{ left_names }} AS l ON l.id = k.left_id
JOIN {{ right_names }} AS r ON r.id = k.right_id
{% endmacro %}
