-- A join's options, which are also columns of linkorgs.links.
CREATE OR REPLACE VIEW linkorgs.options AS
SELECT * FROM (VALUES
    {% for name, option in known.OPTIONS.items() %}
    ({{ [name, option.sql_type, option.help] | map("literal") | join(", ") }}){{ "," if not loop.last }}
    {% endfor %}
) AS options (name, type, meaning);
{% if engine == "postgres" %}
GRANT SELECT ON linkorgs.options TO PUBLIC;
{% endif %}
