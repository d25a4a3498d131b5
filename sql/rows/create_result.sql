{#- The rows that `linkorgs match --into` stores. Columns come from copies of the inputs that never left
    the database, so each keeps its type. -#}
CREATE TABLE {{ table }} AS
SELECT
{% for side, column, header in columns %}
    {{ side }}.{{ column }} AS {{ header | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM linkorgs_pairs
LEFT JOIN linkorgs_left ON linkorgs_left.linkorgs_row = linkorgs_pairs.left_row
LEFT JOIN linkorgs_right ON linkorgs_right.linkorgs_row = linkorgs_pairs.right_row
ORDER BY linkorgs_pairs.linkorgs_row;

DROP TABLE linkorgs_pairs;
DROP TABLE linkorgs_left;
DROP TABLE linkorgs_right;
