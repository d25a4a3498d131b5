{# Proposes to bridge the bodies that two sources list under one unambiguous name. `bodies` is (page, body). #}
{% from "directory/kinds.sql" import identifies, kind_rank %}

CREATE VIEW body_uses AS SELECT uses.*, body FROM uses JOIN bodies USING (page);

CREATE TABLE shared_uses AS
FROM body_uses SEMI JOIN (SELECT core FROM uses GROUP BY core HAVING min(source) <> max(source)) USING (core);

-- Whom each source means by a name: a register's only entry, or the body that has nine tenths of the uses.
CREATE TABLE holders AS
SELECT source, core, identifies, arg_max(COLUMNS(* EXCLUDE (source, core, identifies)), count),
    count(*) = 1 OR bool_and(observed) AND max(count) >= 0.9 * sum(count) AS unambiguous
FROM (
    SELECT source, core, body, sum(count) AS count, bool_and(observed) AS observed,
        {{ identifies("min(rank)") }} AS identifies, min(rank) = {{ kind_rank("'name'") }} AS principal,
        bool_or(several_words) AS several_words, min(letters) AS letters,
        list(DISTINCT name) FILTER (words > 1) AS full_names
    FROM shared_uses
    GROUP BY source, core, body
)
GROUP BY source, core, identifies;

-- A name's rarity goes by how many bodies have its rarest word in any of their names.
CREATE TABLE rarity AS
WITH wanted AS (
    SELECT core, alias_id, unnest(words_of(alias)) AS word
    FROM (SELECT DISTINCT core, alias_id FROM shared_uses) JOIN aliases USING (alias_id)
), frequencies AS (
    SELECT word, count(DISTINCT body) AS bodies
    FROM (SELECT body, unnest(words_of(alias)) AS word FROM body_uses JOIN aliases USING (alias_id))
    SEMI JOIN wanted USING (word)
    GROUP BY word
)
SELECT core,
    max(bodies) < greatest(20, (SELECT count(DISTINCT body) FROM bodies) / 2500) AS has_rare_word,
    max(bodies) <= max(holding) + 2 AS all_but_unique
FROM (SELECT core, min(bodies) AS bodies FROM wanted JOIN frequencies USING (word) GROUP BY core, alias_id)
JOIN (SELECT core, count(DISTINCT body) AS holding FROM holders WHERE unambiguous GROUP BY core) USING (core)
GROUP BY core;

CREATE TABLE shared_names AS
WITH held AS (
    SELECT holders.*
    FROM holders
    JOIN (SELECT source, body, sum(count) AS total FROM body_uses GROUP BY source, body) USING (source, body)
    -- A name that a page is hardly ever given may be anyone's.
    WHERE unambiguous AND (NOT observed OR count >= 0.01 * total)
)
SELECT one.body, other.body AS other_body, core,
    one.identifies AND other.identifies AND core NOT IN (SELECT core FROM holders WHERE identifies AND NOT unambiguous)
        AS identifies,
    CASE
        -- Common words only, as in "Ministry of Transport", count only as the proper name of both.
        WHEN one.several_words AND other.several_words THEN has_rare_word OR one.principal AND other.principal
        -- One word needs the same legal form ("Pfizer Inc"), or to be long and all but unique ("Fastenal").
        WHEN list_has_any(one.full_names, other.full_names) THEN one.letters > 3
        ELSE one.principal AND other.principal AND one.letters > 5 AND all_but_unique
    END AS distinctive
FROM held AS one
JOIN held AS other USING (core)
LEFT JOIN rarity USING (core)
WHERE one.source <> other.source AND one.body < other.body;

-- A name that is not distinctive still bridges when a second name or an acronym agrees as well.
CREATE TABLE name_bridges AS
SELECT body, other_body, core
FROM shared_names
WINDOW pair AS (PARTITION BY body, other_body)
QUALIFY bool_or(identifies AND distinctive) OVER pair
    OR bool_or(identifies) OVER pair AND count(DISTINCT core) OVER pair > 1;

-- Between the very pages that bear the name, which shows whether a chain needs an id as well.
CREATE TABLE named_pages AS
WITH bearers AS (SELECT DISTINCT body, core, page FROM shared_uses)
SELECT one.page, other.page AS target, core
FROM name_bridges
JOIN bearers AS one USING (body, core)
JOIN (SELECT body AS other_body, core, page FROM bearers) AS other USING (other_body, core);

INSERT INTO bridges (page, target, evidence) SELECT DISTINCT page, target, 'name' FROM named_pages;
