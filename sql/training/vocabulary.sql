{#- The `size` grams that get a row. Whole words and pairs must be commoner than letter grams to earn one,
    since their letters already speak for them; Han and kana have no such fallback. -#}
SELECT gram, uses
FROM (
    SELECT gram, CAST(sum(uses) AS bigint) AS uses, bool_or(is_word) AS is_word
    FROM (SELECT gram, uses, true AS is_word FROM word_grams UNION ALL SELECT gram, 1, false FROM pair_grams)
    GROUP BY gram
)
ORDER BY uses * CASE
    WHEN strlen(gram) > length(gram) THEN 2 WHEN NOT starts_with(gram, '#') THEN 1 WHEN is_word THEN 0.8 ELSE 0.25
END DESC, gram
LIMIT {{ size }}
