{#- How many names in `forms` hold each word. -#}
{% from "matching/embedding.sql" import tokens %}
SELECT word, count(DISTINCT id) AS names FROM ({{ tokens("forms") }}) GROUP BY word
