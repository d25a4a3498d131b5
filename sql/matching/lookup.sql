{#- How a name reaches the directory: by exact keys, from its full form to looser ones. -#}
{% from "matching/normalize.sql" import compact, legal_form, without %}
{% from "directory/chosen_sources.sql" import chosen_sources %}

{#- Rows of (id, looseness, key): 0 with the legal form, 1 without, 2 also without words such as "group". -#}
{% macro lookup_keys(forms, rules) %}
SELECT id, unnest(ARRAY[0, 1, 2]) AS looseness,
    unnest(ARRAY['0' || compact || ' ' || legal_form, '1' || compact, '2' || specific]) AS key
FROM (
    SELECT id, {{ compact("core") }} AS compact, {{ legal_form("tagged") }} AS legal_form,
        {{ compact(without("core", "(?: (?:" ~ rules.generic_words | join("|") ~ "))+$")) }} AS specific
    FROM {{ forms }} WHERE core <> '' {{ primitives.evaluate_once }}
) AS pieces
{% endmacro %}

{#- Rows of (id, cluster_id, probability, looseness, alias, trust), by each name's strictest known key.
    `sources`, a text[] expression, narrows the directory to those sources. -#}
{% macro memberships(forms, rules, sources=none) %}
{% set reached %}(SELECT * FROM linkorgs.directory_keys WHERE key IN (SELECT {{ primitives.as_stored("key") }} FROM ({{ lookup_keys(forms, rules) }}) AS k)){% endset %}
{% set directory = chosen_sources(reached, "linkorgs.directory_bridges", sources) if sources else "linkorgs.directory_keys" %}
SELECT id, cluster_id, max(probability) AS probability, min(looseness) AS looseness,
    min({{ primitives.bytewise("alias") }}) AS alias,
    max(CASE WHEN kind = 'former' THEN 0 WHEN kind IN ('ticker', 'acronym') THEN 1 ELSE 2 END) AS trust
FROM (
    SELECT k.id, k.looseness, d.cluster_id, d.probability, d.alias, d.kind,
        min(k.looseness) OVER (PARTITION BY k.id) AS strictest
    FROM ({{ lookup_keys(forms, rules) }}) AS k
    JOIN {{ directory }} AS d ON d.key = {{ primitives.as_stored("k.key") }}
) AS found
WHERE looseness = strictest
GROUP BY id, cluster_id
{% endmacro %}
