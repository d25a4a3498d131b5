{# Proposes the bridges that the sources state, as rows of `bridges`. #}

CREATE TABLE stated_links AS
SELECT source, own.page, other.page AS target, relation
FROM url_links
JOIN pages AS own USING (url_id)
JOIN pages AS other ON other.url_id = target_id;

-- The pages that a source tells apart: a register's entries, and ids of its own. Observed web addresses
-- are not among them, since one organization may have many.
CREATE TABLE entries AS
SELECT DISTINCT source, page FROM uses JOIN pages USING (page) WHERE NOT observed OR starts_with(url, 'urn:');

-- Strongest first. A merger names two entries of one source, and so means to join them. An own id is
-- one that a source gives to its own entry.
CREATE TYPE evidence AS ENUM ('merger', 'own id', 'id', 'website', 'name');
CREATE MACRO is_id(evidence) AS evidence IN ('own id', 'id');
CREATE TABLE bridges (source text, page int, target int, evidence evidence, refused boolean DEFAULT false);

INSERT INTO bridges (source, page, target, evidence)
SELECT link.source, link.page, target,
    CASE
        WHEN bool_or(other.page IS NOT NULL) THEN 'merger'
        WHEN bool_or(own.source = link.source) THEN 'own id'
        ELSE 'id'
    END
FROM stated_links AS link
LEFT JOIN entries AS own ON own.page = link.page
LEFT JOIN entries AS other ON other.page = target AND other.source = own.source
WHERE relation = 'same_as'
GROUP BY link.source, link.page, target

UNION
-- A website that a source gives to several of its entries is a parent's or a portal's.
SELECT source, page, target, 'website' FROM stated_links WHERE relation = 'website'
QUALIFY count(*) OVER (PARTITION BY source, target) = 1

UNION
-- acme.com/products belongs with acme.com, unless so many pages are in use that the host must be shared.
SELECT source, inner_page.page, home.page, 'website'
FROM pages AS inner_page
JOIN pages AS home ON home.url = inner_page.site AND home.page <> inner_page.page
JOIN (SELECT DISTINCT source, page FROM uses WHERE observed) AS used ON used.page = inner_page.page
QUALIFY count(DISTINCT inner_page.page) OVER (PARTITION BY home.page) <= 5;

CREATE VIEW address_bridges AS SELECT source, page, target FROM bridges WHERE evidence <> 'name' AND NOT refused;
