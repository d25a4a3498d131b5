{# The English side of the distilled translations: frequent words and word pairs, and the leading
   words of prominent organizations. $1 lists the corpus files. #}
WITH names AS (
    SELECT url, alias, sum(count) AS count, parse_filename(filename, true) AS source,
           regexp_extract_all(lower(alias), '[a-z][a-z&]+') AS words
    FROM read_parquet($1, filename = true)
    WHERE coalesce(lang, 'en') = 'en' AND kind NOT IN ('ticker', 'former', 'reading')
      AND regexp_full_match(alias, '[ -~]+')
    GROUP BY ALL
),
words AS (
    SELECT word, count(DISTINCT url) AS organizations
    FROM (SELECT url, unnest(words) AS word FROM names)
    GROUP BY word
),
word_pairs AS (
    SELECT first || ' ' || second AS entry, count(DISTINCT url) AS organizations
    FROM (SELECT url, unnest(words[:-2]) AS first, unnest(words[2:]) AS second FROM names)
    WHERE least(length(first), length(second)) > 3
      AND NOT list_has_any([first, second], ['limited', 'company', 'corporation', 'corp', 'group', 'holdings'])
    GROUP BY entry
),
-- Listings and shop counts are on different scales, so each source ranks its own organizations.
prominent AS (
    SELECT words, rank() OVER (PARTITION BY source ORDER BY count DESC) AS rank
    FROM names
    WHERE source IN ('financedatabase', 'nsi') AND count > 1 AND len(words) > 0
),
entries AS (
    (SELECT word AS entry FROM words ORDER BY organizations DESC, word LIMIT 14000)
    UNION
    (SELECT entry FROM word_pairs ORDER BY organizations DESC, entry LIMIT 3000)
    UNION
    (SELECT words[1] FROM prominent GROUP BY ALL ORDER BY min(rank), 1 LIMIT 12000)
    UNION
    (SELECT words[1] || ' ' || words[2]
     FROM prominent JOIN words ON word = words[2]
     WHERE organizations < 1000
     GROUP BY ALL ORDER BY min(rank), 1 LIMIT 4000)
)
SELECT entry, coalesce(words.organizations, word_pairs.organizations, 1) AS organizations
FROM entries LEFT JOIN words ON word = entry LEFT JOIN word_pairs USING (entry)
ORDER BY entry
