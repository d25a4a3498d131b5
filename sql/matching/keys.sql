{#- The keys by which two names become candidates. Words, adjacent pairs, parts and translations are of
    one kind, so that "Blue Fenn" meets "BlueFenn" and "banque" meets "bank". -#}
{% from "matching/normalize.sql" import compact, initials, skeleton %}
{% from "matching/embedding.sql" import tokens %}

{% set TWIN, CORE, WORD, STEM, SKELETON, HEAD, CLUSTER, SHORT_LEFT, SHORT_RIGHT, WEBSITE = range(10) %}

{#- What a shared key is worth, by kind, before its rarity counts. -#}
{% set WORTH = [100, 40, 10, 4, 4, 5, 30, 10, 10, 60] %}

{% set key = primitives.key_hash %}

{#- Rows of (id, size, kind, key) for one `side` ("left" or "right"). `size` is the name's length, or 0. A name may repeat a key. -#}
{% macro name_keys(forms, memberships, side) %}
{#- An acronym meets initials, but initials do not meet initials. #}
{% set as_acronym, as_initials = (SHORT_LEFT, SHORT_RIGHT) if side == "left" else (SHORT_RIGHT, SHORT_LEFT) %}
SELECT id, size, kind, key FROM (
    SELECT id, CAST(length(latin) AS int) AS size, unnest(ARRAY[{{ [TWIN, CORE, SKELETON, HEAD, HEAD, WORD, as_acronym, as_initials] | join(", ") }}]) AS kind,
        unnest(ARRAY[
            {{ key(TWIN, "name") }},
            {{ key(CORE, "compact") }},
            {{ key(SKELETON, skeleton("compact")) }},
            {{ key(HEAD, "left(compact, 4)") }},
            {{ key(HEAD, "left(compact, 7) || '.'") }},
            CASE WHEN length(latin) - length(compact) > 1 THEN {{ key(WORD, "compact") }} END,
            CASE WHEN length(compact) <= 7 THEN {{ key(as_acronym, "compact") }} END,
            CASE WHEN length(latin) - length(compact) BETWEEN 1 AND 6 THEN {{ key(as_initials, initials("latin")) }} END
        ]) AS key
    FROM (
        SELECT id, name, latin, {{ compact("latin") }} AS compact
        FROM {{ forms }} WHERE core <> '' {{ primitives.evaluate_once }}
    ) AS whole
    UNION ALL
    SELECT t.id, t.size, unnest(ARRAY[{{ [WORD, WORD, STEM, WORD] | join(", ") }}]), unnest(ARRAY[
        {{ key(WORD, "t.latin") }},
        CASE WHEN t.next_latin IS NOT NULL THEN {{ key(WORD, "t.latin || t.next_latin") }} END,
        CASE WHEN length(t.latin) > 4 THEN {{ key(STEM, "left(t.latin, 5)") }} END,
        CASE WHEN w.concept IS NOT NULL THEN {{ key(WORD, compact("w.concept")) }} END
    ])
    FROM ({{ tokens(forms) }}) AS t
    LEFT JOIN linkorgs.words AS w ON w.concept IS NOT NULL AND w.word = {{ primitives.as_stored(
        "CASE WHEN t.word <> t.latin AND length(t.word) = 1 THEN t.word || t.next_word ELSE t.word END") }}
    UNION ALL
    SELECT id, 0, {{ CLUSTER }}, {{ key(CLUSTER, "CAST(cluster_id AS text)") }} FROM {{ memberships }}
) AS keys
WHERE key IS NOT NULL
{% endmacro %}

{#- The same rows for `urls` (id, url). -#}
{% macro website_keys(urls) %}
SELECT id, 0 AS size, {{ WEBSITE }} AS kind, {{ key(WEBSITE, "url") }} AS key FROM {{ urls }}
{% endmacro %}
