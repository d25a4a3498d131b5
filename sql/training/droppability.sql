{#- For each word, how often one alias in `alias_pairs` (a, b) has it and a similar alias does not. -#}
WITH directed AS (SELECT a, b FROM alias_pairs UNION SELECT b, a FROM alias_pairs),
alike AS (
    SELECT string_split(x.core, ' ') AS words, replace(y.core, ' ', '') AS other
    FROM directed JOIN forms AS x ON x.name = a JOIN forms AS y ON y.name = b
    WHERE x.core <> y.core AND list_has_any(string_split(x.core, ' '), string_split(y.core, ' '))
)
SELECT word, count(*) AS seen, count(*) FILTER (NOT contains(other, left(word, 4))) AS dropped
FROM (SELECT unnest(words) AS word, other FROM alike)
GROUP BY word
