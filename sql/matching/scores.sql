{#- A candidate's evidence: its log-odds, and what only this join knows. Scores hold all that ranking
    needs, and no row depends on another left name, so they can be stored and ranked again. -#}

{#- Websites come with no labels to learn from, so their weights are set by judgement: a shared one links
    even unlike names, and different ones, which one firm often has, only tip a doubtful pair. -#}
{% set SAME_WEBSITE = 5 %}
{% set UNLIKE_NAMES = -1.5 %}
{% set OTHER_WEBSITE = -2 %}

{#- The larger the right table, the likelier that it holds a look-alike by chance; the mix speaks for one of
    3,000 names. A very small table counts as a large one: its rows are usually picked for being alike. -#}
{% macro table_log_odds(right_count) -%}
{% set names = "CAST(greatest(%s, 1) AS float8)" % right_count %}
{{ primitives.rounded("-0.5 * ln(least(%s + 2e7 / power(%s, 2), 30000) / 3000)" % (names, names), 2) }}
{%- endmacro %}

{#- Likewise, the more right names hold the pair's rarest key; the mix speaks for three. -#}
{% set CROWDING = -0.35 %}

{#- Defines `scores` (left_id, block, right_id, right_block, right_core, right_cluster, crowding,
    probability, evidence, reason) from `candidates` and `probabilities`. -#}
{% macro scores(blocked, websites, right_count) %}
{% set by_chance %}
(SELECT {{ table_log_odds("names") }} FROM (SELECT {{ right_count }} AS names) AS counted)
    + {{ primitives.rounded(CROWDING ~ " * ln(CAST(coalesce(c.crowding, 1) AS float8) / 3)", 2) }}
{%- endset %}
{% call primitives.step("scores") %}
SELECT c.left_id, c.block, c.right_id, {{ "b.right_block" if blocked else "c.block" }} AS right_block,
    r.compact AS right_core, r.sure_cluster AS right_cluster, c.crowding, coalesce(p.probability, 0) AS probability,
    {% if websites %}
    CASE WHEN w.shared THEN greatest(coalesce(p.log_odds, -30), {{ UNLIKE_NAMES }}) + {{ SAME_WEBSITE }}
        ELSE p.log_odds + CASE WHEN NOT w.shared THEN {{ OTHER_WEBSITE }} ELSE 0 END + {{ by_chance }} END AS evidence,
    CASE WHEN w.shared AND coalesce(p.log_odds, -30) < 2 THEN 'website' ELSE p.reason END AS reason
    {% else %}
    p.log_odds + {{ by_chance }} AS evidence, p.reason
    {% endif %}
FROM candidates AS c
LEFT JOIN probabilities AS p ON p.left_id = c.left_id AND p.right_id = c.right_id
LEFT JOIN profiles AS r ON r.id = c.right_id
{% if blocked %}
JOIN (
    SELECT c.left_id, c.block, c.right_id,
        CASE WHEN bool_or(b.block = c.block) THEN c.block ELSE min(b.block) END AS right_block
    FROM candidates AS c JOIN right_blocks AS b ON b.id = c.right_id
    GROUP BY c.left_id, c.block, c.right_id
) AS b ON b.left_id = c.left_id AND b.block = c.block AND b.right_id = c.right_id
{% endif %}
{% if websites %}
LEFT JOIN (
    SELECT c.left_id, c.block, c.right_id, bool_or(r.id IS NOT NULL) AS shared
    FROM candidates AS c
    JOIN left_urls AS l ON l.id = c.left_id AND l.block = c.block
    LEFT JOIN right_urls AS r ON r.id = c.right_id AND r.url = l.url
    WHERE c.right_id IN (SELECT id FROM right_urls)
    GROUP BY c.left_id, c.block, c.right_id
) AS w ON w.left_id = c.left_id AND w.block = c.block AND w.right_id = c.right_id
{% endif %}
{% endcall %}
{% endmacro %}
