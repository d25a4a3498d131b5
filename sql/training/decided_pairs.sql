{#- Loaded pairs and overrides, one row a pair. An override outranks a loaded label, and a rejection an acceptance. -#}
SELECT least(a, b) AS a, greatest(a, b) AS b, coalesce(min(decided), avg(loaded)) AS probability
FROM (
    SELECT {{ primitives.bytewise("trim(left_name)") }} AS a, {{ primitives.bytewise("trim(right_name)") }} AS b,
        CAST(NULL AS float8) AS decided, probability AS loaded
    FROM linkorgs.labelled_pairs
    UNION ALL
    SELECT {{ primitives.bytewise("trim(left_name)") }}, {{ primitives.bytewise("trim(right_name)") }},
        CASE WHEN accepted THEN 1 ELSE 0 END, NULL
    FROM linkorgs.overrides
) AS labelled
WHERE a <> b
GROUP BY 1, 2
ORDER BY 1, 2
