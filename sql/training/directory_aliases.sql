{#- The directory as training data. A Markov cluster unites the URLs that sources give one organization. -#}
SELECT a.alias, u.url, coalesce(CAST(c.cluster_id AS text), u.url) AS organization, n.count, n.kind,
    s.origin <> 'the bundled directory' AS is_own
FROM linkorgs.alias_urls AS n
JOIN linkorgs.sources AS s ON s.source = n.source
JOIN linkorgs.aliases AS a ON a.alias_id = n.alias_id
JOIN linkorgs.urls AS u ON u.url_id = n.url_id
LEFT JOIN linkorgs.cluster_urls AS c ON c.url_id = n.url_id AND c.method = 'markov'
