{#- What has changed since a link's last refresh. Tables are known by digests, which ignore the order of rows
    and their repeats. Nothing here writes, so `status` can ask too. -#}
{% from "matching/overrides.sql" import as_typed, both_ways %}

{#- A user's table as (name, block, url), without its collations, which would enter the digests.
    The last three arguments are quoted columns, or NULL. -#}
{% macro side_rows(table, name, block, url) -%}
SELECT CAST({{ name }} AS text) COLLATE "C" AS name, CAST({{ block }} AS text) COLLATE "C" AS block,
    CAST({{ url }} AS text) COLLATE "C" AS url
FROM {{ table }} WHERE {{ name }} IS NOT NULL
{%- endmacro %}

{% macro _joined(values) -%}
{% for value in values %}coalesce({{ primitives.bytewise("CAST(%s AS text)" % value) }}, chr(30)){{ " || chr(31) || " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro _digest() %}sum(DISTINCT {{ primitives.key_hash(0, _joined(varargs)) }}){% endmacro %}

{#- Rows of (name, rows_digest, overrides_digest): all that a left name's scores depend on, of its own. -#}
{% macro name_digests(left_rows) %}
SELECT n.name, n.digest AS rows_digest, coalesce(o.digest, 0) AS overrides_digest
FROM (
    SELECT name, {{ _digest("name", "block", "url") }} AS digest
    FROM (SELECT {{ primitives.bytewise("name") }} AS name, block, url FROM {{ left_rows }} AS given) AS named
    GROUP BY name
) AS n
LEFT JOIN (
    SELECT one, {{ _digest("one", "other", "block", "accepted") }} AS digest
    FROM {{ both_ways("linkorgs.overrides_in_force") }} AS given GROUP BY one
) AS o ON o.one = {{ as_typed("n.name") }}
{% endmacro %}

{% set SCORING_OPTIONS = [
    "left_block IS NULL", "left_url IS NULL", "keep", "sources", "algorithm", "measure", "q", "max_distance",
    "max_network_distance", "matches_per_name",
] %}
{% macro ranking_digest(share) %}md5({{ _joined(["min_confidence", share]) }}){% endmacro %}

{#- Each column of linkorgs.links that records an input, what to call that input, and whether a change in it
    can move every name's scores. -#}
{% set INPUTS = [
    ("left_digest", "the left table", false),
    ("right_digest", "the right table", true),
    ("overrides_digest", "overrides", false),
    ("model_version", "the model", true),
    ("directory_version", "the directory", true),
    ("release", "the release of linkorgs-db", true),
    ("scoring_digest", "its options", true),
    ("ranking_digest", "its cut-off", false),
] %}

{#- One row: the inputs as they are now, `changed` (which ones differ, in words, or '') and `rescore_all`. -#}
{% macro changes(link, name_digests, right_rows, release) %}
SELECT present.*,
    concat_ws(', '{% for column, words, _ in INPUTS %},
        CASE WHEN present.{{ column }} IS DISTINCT FROM past.{{ column }} THEN '{{ words }}' END{% endfor %}
    ) AS changed,
    {% for column, _, moves_all in INPUTS if moves_all %}
    present.{{ column }} IS DISTINCT FROM past.{{ column }} {{ "OR" if not loop.last }}
    {% endfor %}
    AS rescore_all
FROM (
    SELECT l.name AS link, s.model_version, s.directory_version, CAST({{ release | literal }} AS text) AS release,
        md5({{ _joined(SCORING_OPTIONS) }}) AS scoring_digest, {{ ranking_digest("match_share") }} AS ranking_digest,
        n.left_digest, n.overrides_digest,
        (SELECT CAST(coalesce({{ _digest("name", "block", "url") }}, 0) AS text) FROM {{ right_rows }} AS given) AS right_digest
    FROM linkorgs.links AS l, linkorgs.state AS s, (
        SELECT CAST(coalesce(sum(rows_digest), 0) AS text) AS left_digest,
            CAST(coalesce(sum(overrides_digest), 0) AS text) AS overrides_digest
        FROM {{ name_digests }} AS named
    ) AS n
    WHERE l.name = {{ link }} {{ primitives.evaluate_once }}
) AS present
JOIN linkorgs.links AS past ON past.name = present.link
{% endmacro %}
