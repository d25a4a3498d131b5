{#- The lexicon's own entries, cleaned as names are, so that the two always meet. A term in another script stays whole. -#}
{% from "matching/normalize.sql" import joined_letters, spaced_words %}
SELECT name, trim(spaced, ' |') AS spaced,
    trim(regexp_replace(replace({{ joined_letters("spaced") }}, '|', ''), ' +', ' ', 'g')) AS plain
FROM ({{ spaced_words("(SELECT DISTINCT 0 AS id, name FROM entries)", ["[^ -~]+"]) }})
