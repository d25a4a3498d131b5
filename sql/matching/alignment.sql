{#- How well each word of one name is accounted for in the other. -#}

{% set NUMBER, PLACE, CONTRAST, GENERIC = 1, 2, 3, 4 %}
{#- A word at least this rare is more likely a slip or a coinage than a word in its own right. -#}
{% set UNFAMILIAR = 125 %}

{#- Credit out of 100 for word `w` in profile `other`. -#}
{% macro credit() %}
CASE
    WHEN strpos(other.spaced, ' ' || w.word || ' ') > 0 THEN 100
    WHEN w.kind = {{ NUMBER }} THEN CASE WHEN length(w.word) > 2 AND strpos(other.compact, w.word) > 0 THEN 50 ELSE 0 END
    WHEN length(w.word) > 2 AND strpos(other.spaced, ' ' || w.word) > 0 THEN 94
    WHEN length(w.word) > 3 AND strpos(other.compact, w.word) > 0 THEN 92
    WHEN strpos(other.spaced, ' ' || w.concept || ' ') > 0 OR strpos(other.concepts, ' ' || w.word || ' ') > 0 THEN 90
    WHEN length(w.skeleton) > 3 AND strpos(other.skeleton, w.skeleton || ' ') > 0 THEN 86
    WHEN length(w.word) > 1 AND strpos(other.initials, w.word) > 0 THEN 84
    WHEN length(w.word) < 3 THEN CASE WHEN strpos(other.spaced, ' ' || w.word) > 0 THEN 30 ELSE 0 END
    -- Otherwise, the share of its first trigrams that the other name holds.
    ELSE CAST(floor((
        CAST(strpos(other.spaced, ' ' || left(w.word, 2)) > 0 AS int)
        + CAST(strpos(other.spaced, right(w.word, 2) || ' ') > 0 AS int)
        {% for start in range(1, 9) %}
        + CASE WHEN length(w.word) < {{ start + 2 }} THEN 0 ELSE CAST(strpos(other.spaced, substr(w.word, {{ start }}, 3)) > 0 AS int) END
        {% endfor %}
    ) * CAST(80 AS float8) / least(length(w.word), 10)) AS int)
END
{% endmacro %}

{#- A row for each of `pairs`: totals over the words of its `side` name ("short" or "long").
    They are sums of integers, so no order of rows changes them. -#}
{% macro alignment(pairs, side) %}
SELECT left_id, right_id,
    CAST(count(*) AS float8) AS words,
    {% for name, total in {
        "rarity": "sum(rarity)",
        "shared": "sum(CASE WHEN credit = 100 THEN rarity ELSE 0 END)",
        "rarest_shared": "max(CASE WHEN credit > 80 THEN rarity ELSE 0 END)",
        "credited": "sum(credit * rarity)",
        "first_credit": "max(CASE WHEN position = 1 THEN credit ELSE 0 END)",
        "first_exact_rarity": "max(CASE WHEN position = 1 AND credit = 100 THEN rarity ELSE 0 END)",
        "main_rarity": "sum(CASE WHEN position <= main_words THEN rarity ELSE 0 END)",
        "main_credited": "sum(CASE WHEN position <= main_words THEN credit * rarity ELSE 0 END)",
        "fragment": "max(CASE WHEN credit IN (92, 94) THEN rarity ELSE 0 END)",
        "missing": "sum(CASE WHEN credit < 40 THEN 1 ELSE 0 END)",
        "rarest_missing": "max(CASE WHEN credit < 40 THEN rarity ELSE 0 END)",
        "missing_need": "sum(CASE WHEN credit < 40 THEN 100 - droppability ELSE 0 END)",
        "missing_in_main": "sum(CASE WHEN credit < 40 AND position <= main_words THEN rarity ELSE 0 END)",
        "first_missing": "min(CASE WHEN credit < 40 THEN position ELSE 1000 END)",
        "last_found": "max(CASE WHEN credit < 40 THEN 0 ELSE position END)",
        "missing_number": "max(CASE WHEN credit < 40 AND kind = %d THEN 1 ELSE 0 END)" % NUMBER,
        "missing_place": "max(CASE WHEN credit < 40 AND kind = %d THEN 1 ELSE 0 END)" % PLACE,
        "missing_contrast": "max(CASE WHEN credit < 90 AND kind = %d THEN 1 ELSE 0 END)" % CONTRAST,
        "missing_letters": "max(CASE WHEN credit < 40 AND letters < 4 AND kind = 0 THEN 1 ELSE 0 END)",
        "misspelt": "max(CASE WHEN credit BETWEEN 40 AND 94 AND rarity >= %d THEN credit ELSE 0 END)" % UNFAMILIAR,
        "lookalike": "max(CASE WHEN credit BETWEEN 40 AND 86 AND rarity < %d THEN 1 ELSE 0 END)" % UNFAMILIAR,
    }.items() %}
    CAST({{ total }} AS float8) AS {{ name }}{{ "," if not loop.last }}
    {% endfor %}
FROM (
    SELECT p.left_id, p.right_id, p.{{ side }}_main_words AS main_words, w.position, w.rarity, w.droppability, w.kind,
        length(w.word) AS letters, {{ credit() }} AS credit
    FROM {{ pairs }} AS p
    JOIN profiles AS other ON other.id = p.{{ "long" if side == "short" else "short" }}_id
    JOIN profile_words AS w ON w.id = p.{{ side }}_id {{ primitives.evaluate_once }}
) AS credits
GROUP BY left_id, right_id
{% endmacro %}
