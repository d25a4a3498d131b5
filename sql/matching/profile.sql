{#- Step 2: all that the signals need of a name, computed once per distinct name. -#}
{% from "matching/normalize.sql" import compact, initials, legal_form, skeleton, without, word_count %}
{% from "matching/embedding.sql" import name_vectors, tokens %}

{#- The rarity of a word that the model has never seen; rarities are tenths of a natural log. -#}
{% set UNSEEN_RARITY = 140 %}

{#- Defines `profiles`, a row a name, and `profile_words`, a row a word, from `forms` and their `memberships`. -#}
{% macro profile(forms, memberships) %}
{% call primitives.step("tokens") %}{{ tokens(forms) }}{% endcall %}

{% call primitives.step("profile_words") %}
SELECT t.id, t.position, t.latin AS word, ' ' || {{ skeleton("t.latin") }} AS skeleton,
    coalesce(w.rarity, {{ UNSEEN_RARITY }}) AS rarity,
    coalesce(w.droppability, 20) AS droppability,
    CASE WHEN t.latin BETWEEN '0' AND ':' AND trim(t.latin, '0123456789') = '' THEN 1 ELSE coalesce(w.kind, 0) END AS kind,
    {{ primitives.bytewise("coalesce(pair.concept, w.concept)") }} AS concept
FROM tokens AS t
LEFT JOIN linkorgs.words AS w ON w.word = {{ primitives.as_stored("t.word") }}
LEFT JOIN linkorgs.words AS pair
    ON pair.word = {{ primitives.as_stored("CASE WHEN t.word <> t.latin THEN t.word || t.next_word END") }}
{% endcall %}

{% call primitives.step("profiles") %}
SELECT f.id, f.name, f.core, ' ' || f.latin || ' ' AS spaced, {{ compact("f.latin") }} AS compact,
    ' ' || {{ skeleton("f.latin") }} || ' ' AS skeleton,
    CASE WHEN f.parts <> f.core THEN '|' || replace({{ compact("f.parts") }}, '=', '|=|') || '|' ELSE '' END AS parts,
    CASE WHEN f.parts = f.core THEN 1000 ELSE {{ word_count("split_part(f.parts, ' |', 1)") }} END AS main_words,
    {{ initials("f.latin") }} AS initials,
    CASE WHEN f.tagged = f.core THEN '' ELSE {{ initials(without("f.tagged", "_the |[~^%_|=]")) }} END AS all_initials,
    {{ legal_form("f.tagged") }} AS legal_form,
    coalesce(' ' || c.concepts || ' ', '') AS concepts,
    v.vector, coalesce({{ primitives.vector_length("v.vector") }}, 0) AS vector_length,
    coalesce(m.probability, 0) AS directory_probability, m.sure_cluster
FROM {{ forms }} AS f
LEFT JOIN ({{ name_vectors("tokens") }}) AS v ON v.id = f.id
LEFT JOIN (
    SELECT id, string_agg(concept, ' ') AS concepts FROM profile_words WHERE concept IS NOT NULL GROUP BY id
) AS c ON c.id = f.id
LEFT JOIN (
    SELECT id, max(probability) AS probability, max(CASE WHEN probability > 0.9 THEN cluster_id END) AS sure_cluster
    FROM {{ memberships }} GROUP BY id
) AS m ON m.id = f.id
WHERE f.core <> ''
{% endcall %}
{% endmacro %}
