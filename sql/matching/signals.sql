{#- Step 4: what two profiles have in common. Each pair is read as (shorter name, longer name), whichever
    way round it came, which makes every signal, and so the probability, symmetric. -#}
{% from "matching/alignment.sql" import alignment %}

{#- Below this cosine two names are unrelated, unless the directory or an acronym joins them.
    Nearly every pair of a cross join ends here, before any costly signal. -#}
{% set RELATED_COSINE = 0.28 %}

{% macro is_acronym(short, long) -%}
(length({{ short }}.compact) > 1 AND {{ short }}.compact IN ({{ long }}.initials, {{ long }}.all_initials))
{%- endmacro %}

{% macro spelled_alike(a, b) -%}
({{ a }}.compact = {{ b }}.compact OR {{ is_acronym(a, b) }} OR {{ is_acronym(b, a) }})
{%- endmacro %}

{% macro flag(condition) %}CASE WHEN {{ condition }} THEN 1 ELSE 0 END{% endmacro %}

{% macro word_signals(side, w) %}
    {{ w }}.shared / {{ w }}.rarity AS {{ side }}_shared,
    {{ w }}.credited / {{ w }}.rarity / 100 AS {{ side }}_covered,
    {{ w }}.first_credit / 100 AS {{ side }}_first_word,
    {{ w }}.first_exact_rarity / 100 AS {{ side }}_first_word_shared,
    {{ w }}.main_credited / {{ w }}.main_rarity / 100 AS {{ side }}_main_covered,
    {{ w }}.fragment / 100 AS {{ side }}_fragment,
    ln({{ w }}.words) AS {{ side }}_words,
    ln({{ w }}.rarity) AS {{ side }}_rarity,
    ln(1 + {{ w }}.missing) AS {{ side }}_missing,
    {{ w }}.rarest_missing / 100 AS {{ side }}_rarest_missing,
    ln(1 + {{ w }}.missing_need / 100) AS {{ side }}_missing_need,
    ln(1 + {{ w }}.missing_in_main / 100) AS {{ side }}_missing_in_main,
    {{ flag(w ~ ".first_missing < " ~ w ~ ".last_found") }} AS {{ side }}_gap,
    {% for name in ["missing_number", "missing_place", "missing_contrast", "missing_letters", "lookalike"] %}
    {{ w }}.{{ name }} AS {{ side }}_{{ name }},
    {% endfor %}
    {{ w }}.misspelt / 100 AS {{ side }}_misspelt
{% endmacro %}

{#- Defines `signals`: (left_id, right_id) and a column a signal, for those of `pairs` that are related. -#}
{% macro signals(pairs, memberships) %}
{% call primitives.step("related_pairs") %}
SELECT left_id, right_id, cosine, coalesce(same_cluster, 0) AS same_cluster, coalesce(trust, 0) AS trust,
    coalesce(looseness, 0) AS looseness,
    CASE WHEN left_shorter THEN left_id ELSE right_id END AS short_id,
    CASE WHEN left_shorter THEN right_id ELSE left_id END AS long_id,
    CASE WHEN left_shorter THEN left_main_words ELSE right_main_words END AS short_main_words,
    CASE WHEN left_shorter THEN right_main_words ELSE left_main_words END AS long_main_words
FROM (
    SELECT p.left_id, p.right_id, {{ primitives.cosine("a.vector", "b.vector") }} AS cosine,
        c.same_cluster, c.trust, c.looseness, a.main_words AS left_main_words, b.main_words AS right_main_words,
        CASE WHEN length(a.compact) <> length(b.compact) THEN length(a.compact) < length(b.compact)
            WHEN a.spaced <> b.spaced THEN a.spaced < b.spaced ELSE a.id < b.id END AS left_shorter,
        c.same_cluster IS NOT NULL OR {{ spelled_alike("a", "b") }} AS bridged
    FROM {{ pairs }} AS p
    JOIN profiles AS a ON a.id = p.left_id
    JOIN profiles AS b ON b.id = p.right_id
    LEFT JOIN (
        -- The papers' same-organization probability, over clusters in place of URLs.
        SELECT p.left_id, p.right_id, {{ primitives.rounded("sum(a.probability * b.probability)", 6) }} AS same_cluster,
            max(least(a.trust, b.trust)) AS trust, min(greatest(a.looseness, b.looseness)) AS looseness
        FROM {{ pairs }} AS p
        JOIN {{ memberships }} AS a ON a.id = p.left_id
        JOIN {{ memberships }} AS b ON b.id = p.right_id AND b.cluster_id = a.cluster_id
        GROUP BY p.left_id, p.right_id
    ) AS c ON c.left_id = p.left_id AND c.right_id = p.right_id {{ primitives.evaluate_once }}
) AS compared
WHERE bridged OR cosine >= {{ RELATED_COSINE }}
{% endcall %}

{% call primitives.stream("signals") %}
SELECT p.left_id, p.right_id,
    p.cosine,
    ln(1.02 - p.cosine) AS vector_distance,
    ln((1 + l.vector_length) / (1 + s.vector_length)) AS weight_ratio,
    sqrt(least(p.same_cluster, 1)) AS same_cluster,
    {{ flag("p.same_cluster > 0 AND p.trust = 1") }} AS cluster_by_acronym,
    {{ flag("p.same_cluster > 0 AND p.trust = 0") }} AS cluster_by_former_name,
    {{ flag("p.looseness > 0") }} AS cluster_by_looser_key,
    CASE WHEN p.same_cluster = 0 THEN s.directory_probability * l.directory_probability ELSE 0 END AS other_clusters,
    {{ flag("s.compact = l.compact") }} AS same_core,
    {{ flag("s.core = l.core AND s.legal_form = l.legal_form") }} AS same_name,
    CASE WHEN s.compact = l.compact THEN ln(1 + abs(length(s.name) - length(l.name))) ELSE 0 END AS spelling_gap,
    {{ flag("s.skeleton = l.skeleton") }} AS same_consonants,
    {{ flag("starts_with(l.compact, s.compact)") }} AS begins_with,
    {{ flag("strpos(l.spaced, s.spaced) > 0") }} AS holds_words,
    {{ flag("right(l.compact, 4) = right(s.compact, 4)") }} AS same_ending,
    ({% for count in [1, 3, 6] %}{{ flag("left(l.compact, %d) = left(s.compact, %d)" % (count, count)) }}{{ " + " if not loop.last }}{% endfor %}) AS same_beginning,
    {{ flag("strpos(l.parts, '|' || " ~ "replace(s.core, ' ', '') || '|') > 0") }} AS is_a_part,
    {{ flag("strpos(l.parts, '=') > 0 AND strpos(l.parts, '|' || replace(s.core, ' ', '') || '|') > 0") }} AS is_announced_alias,
    {{ flag("s.parts <> '' AND strpos(CASE WHEN l.parts = '' THEN '|' || l.compact || '|' ELSE l.parts END, '|' || split_part(s.parts, '|', 2) || '|') > 0") }} AS main_part_shared,
    CASE WHEN {{ is_acronym("s", "l") }} THEN least(length(s.compact), 5) - 1 ELSE 0 END AS acronym,
    {{ flag("s.legal_form <> '' AND s.legal_form = l.legal_form") }} AS same_legal_form,
    {{ flag("s.legal_form <> '' AND l.legal_form NOT IN ('', s.legal_form)") }} AS other_legal_form,
    {{ flag("s.legal_form <> ''") }} AS short_has_legal_form,
    {{ flag("(" ~ primitives.is_ascii("s.core") ~ ") <> (" ~ primitives.is_ascii("l.core") ~ ")") }} AS other_script,
    ln(1 + length(s.compact)) AS short_length,
    ln(1 + length(l.compact)) AS long_length,
    sw.rarest_shared / 100 AS rarest_shared,
    {{ word_signals("short", "sw") }},
    {{ word_signals("long", "lw") }}
FROM related_pairs AS p
JOIN profiles AS s ON s.id = p.short_id
JOIN profiles AS l ON l.id = p.long_id
JOIN ({{ alignment("related_pairs", "short") }}) AS sw ON sw.left_id = p.left_id AND sw.right_id = p.right_id
JOIN ({{ alignment("related_pairs", "long") }}) AS lw ON lw.left_id = p.left_id AND lw.right_id = p.right_id
{% endcall %}
{% endmacro %}
