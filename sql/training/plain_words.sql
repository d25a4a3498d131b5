{#- The lexicon's own entries, cleaned as names are, so that the two always meet. -#}
{% from "matching/normalize.sql" import joined_letters, spaced_words %}
SELECT name, trim(spaced, ' |') AS spaced,
    trim(regexp_replace(replace({{ joined_letters("spaced") }}, '|', ''), ' +', ' ', 'g')) AS plain
FROM (SELECT DISTINCT name, {{ spaced_words("name") }} AS spaced FROM entries)
