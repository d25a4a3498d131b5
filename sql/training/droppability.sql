{#- For each word, how often one alias in `given` (name, other) has it and a similar alias does not. -#}
{% from "matching/words.sql" import USUAL_DROPPABILITY %}
WITH directed AS (SELECT name AS a, other AS b FROM given UNION SELECT other, name FROM given),
alike AS (
    SELECT string_split(x.core, ' ') AS words, replace(y.core, ' ', '') AS other
    FROM directed JOIN forms AS x ON x.name = a JOIN forms AS y ON y.name = b
    WHERE x.core <> y.core AND list_has_any(string_split(x.core, ' '), string_split(y.core, ' '))
)
-- Each word starts from five usual sightings.
SELECT word, CAST(round_even((100 * count(*) FILTER (NOT contains(other, left(word, 4))) + 5 * {{ USUAL_DROPPABILITY }}) / (count(*) + 5), 0) AS int)
FROM (SELECT unnest(words) AS word, other FROM alike)
GROUP BY word
