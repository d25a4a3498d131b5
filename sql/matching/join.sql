{#- The steps of a join, in order. Each macro defines named steps that the later ones read. -#}
{% from "directory/url.sql" import canonical_url, url_site %}
{% from "matching/blocks.sql" import block_key %}
{% from "matching/candidates.sql" import candidates, neighbours %}
{% from "matching/heavy.sql" import heavy_neighbours %}
{% from "matching/keys.sql" import name_keys, website_keys %}
{% from "matching/lookup.sql" import memberships %}
{% from "matching/normalize.sql" import forms %}
{% from "matching/probability.sql" import probabilities %}
{% from "matching/profile.sql" import profile %}
{% from "matching/scores.sql" import scores %}
{% from "matching/signals.sql" import signals %}

{#- From `rows` (name, and block and url where used), defines <side>_names (id, name), <side>_blocks (id, block)
    and <side>_urls (id, block, url). A name's id is a hash of it, so it is the same in every run and engine. -#}
{% macro distinct_names(side, rows, blocked, websites) %}
{% set name = primitives.bytewise("name") %}
{% set block = primitives.bytewise("coalesce(" ~ block_key("block") ~ ", '')" if blocked else "CAST('' AS text)") %}
{% call primitives.step(side ~ "_names") %}
SELECT {{ primitives.name_id("name") }} AS id, name FROM (SELECT DISTINCT {{ name }} AS name FROM {{ rows }} WHERE name IS NOT NULL) AS named
{% endcall %}

{% if blocked %}
{% call primitives.step(side ~ "_blocks") %}
SELECT DISTINCT {{ primitives.name_id("name") }} AS id, {{ block }} AS block FROM {{ rows }} WHERE name IS NOT NULL
{% endcall %}
{% else %}
{% call primitives.stream(side ~ "_blocks") %}SELECT id, {{ block }} AS block FROM {{ side }}_names{% endcall %}
{% endif %}

{% if websites %}
{% call primitives.step(side ~ "_urls") %}
SELECT DISTINCT {{ primitives.name_id("name") }} AS id, {{ block }} AS block, sites.site AS url
FROM {{ rows }} AS given
JOIN (
    SELECT url, {{ url_site("canonical") }} AS site
    FROM (
        SELECT url, {{ canonical_url("url") }} AS canonical
        FROM (SELECT DISTINCT url FROM {{ rows }}) AS urls {{ primitives.evaluate_once }}
    ) AS canonical
) AS sites ON sites.url = given.url
WHERE name IS NOT NULL AND sites.site IS NOT NULL
{% endcall %}
{% endif %}
{% endmacro %}

{#- From `names` (id, name), defines <prefix>forms and <prefix>memberships. -#}
{% macro described(prefix, names, settings, sources=none) %}
{% call primitives.step(prefix ~ "forms") %}{{ forms(names, settings.rules) }}{% endcall %}
{% call primitives.step(prefix ~ "memberships") %}{{ memberships(prefix ~ "forms", settings.rules, sources) }}{% endcall %}
{% endmacro %}

{#- Defines <side>_keys. A placeholder has no keys, not even its website's. -#}
{% macro side_keys(side, websites) %}
{% set define = primitives.step if side == "left" else primitives.stream %}
{% call define(side ~ "_keys") %}
{{ name_keys(side ~ "_forms", side ~ "_memberships", side) }}
{% if websites %}
UNION ALL
{{ website_keys("(SELECT DISTINCT id, url FROM %s_urls WHERE id IN (SELECT id FROM %s_forms WHERE core <> '')) AS urls" % (side, side)) }}
{% endif %}
{% endcall %}
{% endmacro %}

{#- Defines `forms`, `memberships` and their profiles, for the names that scoring reads: every right name
    if `searched`, and otherwise only those in `keyed` or `accepted`. -#}
{% macro needed_profiles(left_blocks, searched, accepted=none) %}
{% call primitives.step("needed") %}
SELECT id, bool_or(is_left) AS is_left
FROM (
    SELECT id, true AS is_left FROM {{ left_blocks }}
    UNION ALL SELECT {{ "id, false FROM right_names" if searched else "right_id, false FROM keyed" }}
    {% if accepted %}UNION ALL SELECT right_id, false FROM {{ accepted }}{% endif %}

) AS either
GROUP BY id
{% endcall %}
{% for relation in ["forms", "memberships"] %}
{% call primitives.step(relation) %}
SELECT * FROM left_{{ relation }} WHERE id IN (SELECT id FROM needed WHERE is_left)
UNION ALL
SELECT * FROM right_{{ relation }} WHERE id IN (SELECT id FROM needed WHERE NOT is_left)
{% endcall %}
{% endfor %}
{{ profile("forms", "memberships") }}
{% endmacro %}

{#- From `keyed`, `profiles`, `profile_words` and `memberships`, defines `candidates` and their `scores`. -#}
{% macro scored(left_blocks, settings, blocked, websites, searched, accepted=none, right_count="(SELECT count(*) FROM right_blocks)") %}
{% if searched %}{{ neighbours(left_blocks, "right_blocks") }}{% endif %}
{% set heavy = settings.heavy_encoder is defined %}
{% if searched and heavy %}{{ heavy_neighbours(left_blocks, "right_blocks", settings) }}{% endif %}
{{ candidates((["neighbours", "heavy_neighbours"] if heavy else ["neighbours"]) if searched else [], accepted) }}
{% if blocked %}
{% call primitives.step("pairs") %}SELECT DISTINCT left_id, right_id FROM candidates{% endcall %}
{% endif %}
{{ signals("pairs" if blocked else "candidates", "memberships") }}
{{ probabilities(settings, "pairs" if blocked else "candidates") }}
{{ scores(blocked, websites, right_count) }}
{% endmacro %}
