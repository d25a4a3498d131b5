{# Rows of (source, page, target): the source says that the two pages are one organization's. #}

CREATE TABLE stated_links AS
SELECT source, own.page, other.page AS target, relation
FROM url_links
JOIN pages AS own USING (url_id)
JOIN pages AS other ON other.url_id = target_id;

CREATE TABLE address_bridges AS
SELECT source, page, target FROM stated_links WHERE relation = 'same_as'

UNION
-- A website that a source gives to several of its entries is a parent's or a portal's.
SELECT source, page, target FROM stated_links WHERE relation = 'website'
QUALIFY count(*) OVER (PARTITION BY source, target) = 1

UNION
-- acme.com/products belongs with acme.com, unless so many pages are in use that the host must be shared.
SELECT source, inner_page.page, home.page
FROM pages AS inner_page
JOIN pages AS home ON home.url = inner_page.site AND home.page <> inner_page.page
JOIN (SELECT DISTINCT source, page FROM uses WHERE observed) AS used ON used.page = inner_page.page
QUALIFY count(DISTINCT inner_page.page) OVER (PARTITION BY home.page) <= 5;

SELECT page, target FROM address_bridges;
