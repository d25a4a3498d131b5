{% from "duckdb/_calls.sql" import options, overrides, side, udf %}
{{ create_macro }}linkorgs_join(
    left_table, left_column, right_table, right_column,
    {% for name in join_options %}
    {{ name }} := NULL,
    {% endfor %}
    left_block := NULL, right_block := NULL, left_url := NULL, right_url := NULL
) AS TABLE
SELECT unnest(
    CASE
        WHEN (left_block IS NULL) <> (right_block IS NULL)
            THEN error('left_block and right_block must be given together')
        ELSE {{ udf(
            "join",
            side("left_table", "left_column", "left_block", "left_url"),
            side("right_table", "right_column", "right_block", "right_url"),
            options(join_options, join_options),
            overrides(),
        ) }}
    END,
    recursive := true
);
