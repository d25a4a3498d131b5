{#- Writes a link's definition: a parameter for each of `columns`. Its frozen share lasts while its names' columns do. -#}
{% set same_names = ["left_table", "left_column", "right_table", "right_column"] %}
INSERT INTO linkorgs.links AS past ({{ columns | join(", ") }})
VALUES ({% for _ in columns %}${{ loop.index }}{{ ", " if not loop.last }}{% endfor %})
ON CONFLICT (name) DO UPDATE SET
    {% for column in columns if column not in ["name", "match_share"] %}
    {{ column }} = excluded.{{ column }},
    {% endfor %}
    match_share = coalesce(excluded.match_share, CASE
        WHEN excluded.algorithm = 'combined'{% for column in same_names %} AND past.{{ column }} = excluded.{{ column }}{% endfor %}

        THEN past.match_share
    END)
