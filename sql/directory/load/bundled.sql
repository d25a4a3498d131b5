{# One source of the bundled directory, which is schema linkorgs here, as clean.sql would have left it. #}
{% from "directory/kinds.sql" import kind_rank %}
CREATE VIEW clean_aliases AS
SELECT alias AS name, url, count AS times, {{ kind_rank("kind") }} AS rank, NULL AS fault
FROM linkorgs.alias_urls JOIN linkorgs.aliases USING (alias_id) JOIN linkorgs.urls USING (url_id)
WHERE source = {{ source | literal }};

CREATE VIEW links AS
SELECT page.url, other.url AS target, relation
FROM linkorgs.url_links JOIN linkorgs.urls AS page USING (url_id) JOIN linkorgs.urls AS other ON other.url_id = target_id
WHERE source = {{ source | literal }};

CREATE VIEW clean_pairs AS SELECT *, NULL AS fault FROM linkorgs.labelled_pairs WHERE source = {{ source | literal }};
