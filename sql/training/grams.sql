{#- The encoder's view of `forms`, numbered for sparse matrices: names to words, words to grams, names to pairs. -#}
{% from "matching/embedding.sql" import pair_grams, tokens, word_grams %}
CREATE TABLE numbered AS
SELECT CAST(row_number() OVER (ORDER BY name) - 1 AS int) AS id, name, core, latin FROM forms;

CREATE TABLE tokens AS {{ tokens("numbered") }};

CREATE TABLE distinct_words AS
SELECT word, CAST(row_number() OVER (ORDER BY word) - 1 AS int) AS word_id, count(*) AS uses FROM tokens GROUP BY word;

CREATE TABLE word_grams AS
SELECT word_id, uses, gram FROM ({{ word_grams("tokens") }}) JOIN distinct_words USING (word);

CREATE TABLE pair_grams AS {{ pair_grams("tokens") }};
