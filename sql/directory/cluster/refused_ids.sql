{# By source, the same-as links whose two ends were left apart, and one of them. #}
SELECT source, count(*), min(own.url || ' = ' || other.url)
FROM bridges
JOIN (FROM pages JOIN entities USING (page)) AS own USING (page)
JOIN (FROM pages JOIN entities USING (page)) AS other ON other.page = target
WHERE is_id(evidence) AND own.entity <> other.entity
GROUP BY source
ORDER BY source;
