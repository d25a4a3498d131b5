{# The rows of one method's clustering, as new_<table>. #}
{% from "directory/cluster/memberships.sql" import memberships %}

CREATE OR REPLACE VIEW clustered_uses AS SELECT uses.*, cluster_id FROM uses JOIN members USING (page);

CREATE OR REPLACE VIEW new_cluster_urls AS SELECT {{ method | literal }} AS method, url_id, cluster_id FROM members;

CREATE OR REPLACE VIEW new_clusters AS
SELECT DISTINCT {{ method | literal }} AS method, term AS alias_id, cluster_id, probability
FROM ({{ memberships("(SELECT *, alias_id AS term, 0 AS part FROM clustered_uses)") }});

CREATE OR REPLACE VIEW new_cluster_names AS
WITH usual_names AS (
    -- Among equals, a full name in mixed case reads best.
    SELECT cluster_id,
        arg_min(alias, (rank, -count, alias IN (upper(alias), lower(alias)), -length(alias), alias)) AS canonical_name
    FROM (SELECT cluster_id, alias_id, min(rank) AS rank, sum(count) AS count FROM clustered_uses GROUP BY ALL)
    JOIN aliases USING (alias_id)
    GROUP BY cluster_id
), websites AS (
    SELECT page, min(target) AS target FROM stated_links WHERE relation = 'website' GROUP BY page
), usual_pages AS (
    -- An organization's own site says more than its entry in a register.
    SELECT cluster_id, arg_min(url, (target IS NULL AND regexp_matches(url, '[/:]'), -count, used.page)) AS url
    FROM (SELECT cluster_id, page, sum(count) AS count FROM clustered_uses GROUP BY ALL) AS used
    LEFT JOIN websites USING (page)
    JOIN pages ON pages.page = coalesce(target, used.page)
    GROUP BY cluster_id
)
SELECT {{ method | literal }} AS method, cluster_id, canonical_name, url
FROM usual_names
JOIN usual_pages USING (cluster_id);
