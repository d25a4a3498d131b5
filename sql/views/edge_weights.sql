-- The papers' quantities, from n(a, u) summed over all sources, before any bridging or pruning.

CREATE OR REPLACE VIEW linkorgs.alias_url_probabilities AS
SELECT aliases.alias, urls.url, counted.count,
    counted.count / of_alias.count AS url_given_alias,
    counted.count / of_url.count AS alias_given_url
FROM (SELECT alias_id, url_id, sum(count) AS count FROM linkorgs.alias_urls GROUP BY alias_id, url_id) AS counted
JOIN (SELECT alias_id, sum(count) AS count FROM linkorgs.alias_urls GROUP BY alias_id) AS of_alias USING (alias_id)
JOIN (SELECT url_id, sum(count) AS count FROM linkorgs.alias_urls GROUP BY url_id) AS of_url USING (url_id)
JOIN linkorgs.aliases USING (alias_id)
JOIN linkorgs.urls USING (url_id);

-- w(a|b) = sum over u of P(a|u) P(u|b): the supplement's equation 9.
CREATE OR REPLACE VIEW linkorgs.edge_weights AS
SELECT a.alias, b.alias AS given_alias, sum(a.alias_given_url * b.url_given_alias) AS weight
FROM linkorgs.alias_url_probabilities AS a
JOIN linkorgs.alias_url_probabilities AS b USING (url)
GROUP BY a.alias, b.alias;

-- P(a ~ b) = sum over u of P(u|a) P(u|b): the supplement's equation 5.
CREATE OR REPLACE VIEW linkorgs.same_organization AS
SELECT a.alias, b.alias AS other_alias, sum(a.url_given_alias * b.url_given_alias) AS probability
FROM linkorgs.alias_url_probabilities AS a
JOIN linkorgs.alias_url_probabilities AS b USING (url)
GROUP BY a.alias, b.alias;
