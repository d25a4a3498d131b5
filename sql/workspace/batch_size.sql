{% from "options.sql" import CANDIDATES %}
SELECT count(*) AS names, CAST(coalesce(sum(coalesce(reach, {{ CANDIDATES }})), 0) AS bigint) AS pairs, (options).keep = 'all' AS keeps_all
FROM ({{ names }})
