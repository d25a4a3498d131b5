{#- A name's profile as one row, to be stored or handed from function to function. -#}
{% from "matching/candidates.sql" import uncrowded %}
{% from "options.sql" import BLOCKED, WIDENS %}

{#- The steps that scoring reads, each with the column that holds its rows. -#}
{% set PARTS = {"profiles": "profile", "profile_words": "words", "memberships": "memberships"} %}

{#- A column's names fall into buckets by their hash, and each bucket has a digest: the sum of its rows' hashes.
    A change to the column shows in the digests of the buckets that it touches, however it was made. -#}
{% set BUCKETS = 4096 %}
{% macro bucket(name) %}CAST({{ primitives.key_hash(0, primitives.bytewise(name)) }} & {{ BUCKETS - 1 }} AS integer){% endmacro %}
{% set DIGEST = "sum(%s)" % primitives.key_hash(1, "name") %}

{#- A query for the digests of `rows` (name), as a JSON object by bucket. -#}
{% macro digests(rows) -%}
SELECT coalesce(jsonb_object_agg(bucket, digest), '{}') FROM (
    SELECT {{ bucket("name") }} AS bucket, {{ DIGEST }} AS digest FROM {{ rows }} GROUP BY 1
) AS buckets
{%- endmacro %}

{#- A query for the rows (name) of a user's column, to be given to format() with the column and the table. -#}
{% set COLUMN_ROWS = 'SELECT name FROM (SELECT CAST(source.%I AS text) COLLATE "C" AS name FROM %s AS source) AS given WHERE name IS NOT NULL' %}

{% macro is_current(row) %}{{ row }}.directory_version = (SELECT directory_version FROM linkorgs.state){% endmacro %}

{#- The rows of one of those steps, from `packed` rows of linkorgs.stored_profiles. -#}
{% macro unpacked(step, packed) %}
{% if step == "profiles" %}
SELECT (profile).* FROM {{ packed }} WHERE (profile).id IS NOT NULL
{% else %}
SELECT (part).* FROM (SELECT unnest({{ PARTS[step] }}) AS part FROM {{ packed }}) AS parts
{% endif %}
{% endmacro %}

{#- Rows of (id) for a column's stored names. The array hides their number from the planner. -#}
{% macro stored_ids(column_id, condition="true") -%}
SELECT unnest(ARRAY(SELECT id FROM linkorgs.stored_profiles WHERE column_id = {{ column_id }} AND {{ condition }})) AS id
{%- endmacro %}

{#- A subquery: the stored row of one name in one column. Statistics say nothing of a column that was just
    prepared, so `+ 0` keeps the planner from reading all of it for each name. -#}
{% macro stored_row(id, column_id) -%}
(SELECT * FROM linkorgs.stored_profiles AS s WHERE s.id = {{ id }} AND s.column_id + 0 = {{ column_id }} LIMIT 1)
{%- endmacro %}

{#- Rows of (id, size, kind, key): the stored keys that `left_keys` share, of the names whose s.id meets `condition`.
    Mostly, a key's shortest names are enough, and one more than is ever counted shows that it has too many. -#}
{% macro stored_keys(column_id, condition) %}
SELECT stored.*
FROM (
    -- In the index's order, so that each page is read once.
    SELECT key, min(kind) AS kind FROM left_keys WHERE {{ column_id }} IS NOT NULL GROUP BY key ORDER BY key
) AS k, LATERAL (
    SELECT id, size, 0, key FROM linkorgs.stored_keys AS s
    WHERE s.column_id = {{ column_id }} AND s.key = k.key AND ({{ condition }}) IS TRUE
    ORDER BY size, id LIMIT CASE WHEN NOT ({{ BLOCKED }} OR {{ WIDENS }}) THEN {{ uncrowded("k.kind") }} + 1 END
) AS stored
{% endmacro %}
