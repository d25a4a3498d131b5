{#- How a name reaches the directory: by exact keys, from its full form to looser ones. -#}
{% from "matching/normalize.sql" import compact, without %}
{% from "directory/chosen_sources.sql" import chosen_sources %}

{#- How far a kind of alias is believed. -#}
{% set FORMER_NAME, SHORT_FORM, PROPER_NAME = range(3) %}

{#- Rows of (id, looseness, key): 0 with the legal form, 1 without, 2 also without words such as "group". -#}
{% macro lookup_keys(forms, rules) %}
SELECT id, unnest(ARRAY[0, 1, 2]) AS looseness,
    unnest(ARRAY['0' || compact || ' ' || legal_form, '1' || compact, '2' || coalesce(specific, compact)]) AS key
FROM (
    SELECT id, {{ compact("core") }} AS compact, legal_form,
        CASE WHEN split_part(core, ' ', -1) IN ({{ rules.generic_words | map("literal") | join(", ") }})
            THEN {{ compact(without("core", "(?: (?:" ~ rules.generic_words | join("|") ~ "))+$")) }} END AS specific
    FROM {{ forms }} WHERE core <> '' {{ primitives.evaluate_once }}
) AS pieces
{% endmacro %}

{#- Rows of (id, cluster_id, probability, looseness, alias, trust), by each name's strictest known key. -#}
{% macro memberships(forms, rules) %}
WITH reached AS MATERIALIZED (
    SELECT k.id, k.looseness, d.*
    FROM ({{ lookup_keys(forms, rules) }}) AS k
    JOIN linkorgs.directory_keys AS d ON d.key = {{ primitives.as_stored("k.key") }}
)
SELECT id, cluster_id, max(probability) AS probability, min(looseness) AS looseness,
    min({{ primitives.bytewise("alias") }}) AS alias,
    max(CASE WHEN kind = 'former' THEN {{ FORMER_NAME }} WHEN kind IN ('ticker', 'acronym') THEN {{ SHORT_FORM }} ELSE {{ PROPER_NAME }} END) AS trust
FROM (
    SELECT *, min(looseness) OVER (PARTITION BY id) AS strictest
    FROM (
        SELECT id, looseness, cluster_id, probability, alias, kind FROM reached WHERE (options).sources IS NULL
        UNION ALL
        SELECT * FROM {{ chosen_sources("reached") }} AS chosen WHERE (options).sources IS NOT NULL
    ) AS either
) AS found
WHERE looseness = strictest
GROUP BY id, cluster_id
{% endmacro %}
