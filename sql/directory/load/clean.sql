{# Gives the incoming rows one spelling, and a `fault` where they cannot be used. #}
{% from "directory/kinds.sql" import kind_rank %}
{% from "directory/load/ids.sql" import malformed_id %}
{% from "directory/url.sql" import canonical_url %}

CREATE MACRO usable(text) AS
    CASE WHEN length(text) BETWEEN 1 AND {{ max_length }} AND NOT contains(text, chr(0)) THEN text END;
CREATE MACRO tidy(name) AS usable(trim(regexp_replace(name, '[\s\x{a0}]+', ' ', 'g')));

CREATE TABLE addresses AS
SELECT address, {{ canonical_url("usable(address)") }} AS url, {{ malformed_id("url") }} AS malformed
FROM (
    SELECT unnest([url, website]) FROM incoming_aliases
    UNION
    SELECT unnest([url, same_as]) FROM incoming_links
) AS given (address);

CREATE TABLE clean_aliases AS
SELECT tidy(given.alias) AS name, page.url, website.url AS website, coalesce(given.count, 1) AS times,
    {{ kind_rank("lower(trim(given.kind))") }} AS rank,
    CASE
        WHEN name IS NULL THEN 'no usable name'
        WHEN page.url IS NULL THEN 'a URL that identifies nobody'
        WHEN page.malformed THEN 'a malformed id'
        WHEN NOT (times BETWEEN 1e-9 AND 1e15) THEN 'a count of zero or out of range'
    END AS fault
FROM incoming_aliases AS given
LEFT JOIN addresses AS page ON page.address = given.url
LEFT JOIN addresses AS website ON website.address = given.website AND NOT website.malformed;
DROP TABLE incoming_aliases;

CREATE TABLE clean_links AS
SELECT page.url, other.url AS target,
    CASE
        WHEN page.url IS NULL OR other.url IS NULL THEN 'a URL that identifies nobody'
        WHEN page.malformed OR other.malformed THEN 'a malformed id'
    END AS fault
FROM incoming_links AS given
LEFT JOIN addresses AS page ON page.address = given.url
LEFT JOIN addresses AS other ON other.address = given.same_as;

CREATE TABLE links AS
SELECT url, target, 'same_as' AS relation FROM clean_links WHERE fault IS NULL AND url <> target
UNION
SELECT url, website, 'website' FROM clean_aliases WHERE fault IS NULL AND url <> website;

CREATE VIEW clean_pairs AS
SELECT tidy(left_name) AS left_name, tidy(right_name) AS right_name, probability,
    CASE
        WHEN tidy(left_name) IS NULL OR tidy(right_name) IS NULL THEN 'no usable name'
        WHEN probability IS NULL THEN 'no label'
    END AS fault
FROM incoming_pairs;

SELECT fault, count(*)
FROM (SELECT fault FROM clean_aliases UNION ALL SELECT fault FROM clean_links UNION ALL SELECT fault FROM clean_pairs)
GROUP BY fault
ORDER BY fault;
