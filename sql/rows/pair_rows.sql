{#- From links between names to links between rows.

    left_rows(left_row, name, block, url); right_rows(preference, name, block, url), where a lower
    preference wins among rows of one name; links(link, left_name, right_name, block). Names are numbers here.

    A NULL block agrees with every block. To say so in equi-joins, a right row is filed on its block's shelf
    and on the shelf for any block, and a left row asks at the shelves that it agrees with. Block keys are
    trimmed and never empty, so neither special shelf can be one. -#}
{% set any_block, no_block = "' '", "''" %}

WITH asked AS (
    SELECT left_row, link, right_name AS name, left_rows.url,
        {% if with_blocks %}
        unnest(CASE WHEN links.block IS NULL THEN [{{ any_block }}] ELSE [links.block, {{ no_block }}] END)
        {% else %}
        {{ any_block }}
        {% endif %} AS shelf
    FROM left_rows
    JOIN links ON links.left_name = left_rows.name AND links.block IS NOT DISTINCT FROM left_rows.block
),
filed AS (
    SELECT preference, name, url,
        {% if with_blocks %}
        unnest([{{ any_block }}, coalesce(block, {{ no_block }})])
        {% else %}
        {{ any_block }}
        {% endif %} AS shelf
    FROM right_rows
    WHERE name IS NOT NULL
),
shelves AS (
    SELECT name, shelf, count(*) AS rows, min(preference) AS preference FROM filed GROUP BY ALL
),
chosen AS (
    SELECT left_row, link, sum(rows)::bigint AS right_rows,
        min((shelf = {{ no_block }}, preference))[2] AS preference
    FROM asked JOIN shelves USING (name, shelf)
    GROUP BY ALL
),
{% if every_row %}
paired AS (
    SELECT left_row, link, right_rows, filed.preference
    FROM chosen JOIN asked USING (left_row, link) JOIN filed USING (name, shelf)
)
{% elif with_urls %}
{% from "directory/url.sql" import canonical_url, url_site %}
contested AS (
    SELECT * FROM asked SEMI JOIN (FROM chosen WHERE right_rows > 1) USING (left_row, link)
),
sites AS (
    SELECT url, {{ url_site(canonical_url("url")) }} AS site
    FROM (SELECT url FROM contested UNION SELECT url FROM filed WHERE name IN (SELECT name FROM contested))
),
site_shelves AS (
    SELECT name, shelf, site, min(preference) AS preference FROM filed JOIN sites USING (url) GROUP BY ALL
),
same_site AS (
    SELECT left_row, link, min((shelf = {{ no_block }}, preference))[2] AS preference
    FROM contested JOIN sites USING (url) JOIN site_shelves USING (name, shelf, site)
    GROUP BY ALL
),
paired AS (
    SELECT left_row, link, right_rows, coalesce(same_site.preference, chosen.preference) AS preference
    FROM chosen LEFT JOIN same_site USING (left_row, link)
)
{% else %}
paired AS (FROM chosen)
{% endif %}
SELECT left_row, link, right_rows, preference
FROM paired
ORDER BY left_row, link, preference
