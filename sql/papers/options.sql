{#- PL/pgSQL that refuses what linkorgs_db.options refuses, in the same words. `rules` is its RULES, and
    `variables` names those options that are in scope as variables. NaN sorts above every bound. -#}
{% macro check_options(rules, variables) %}
{% for rule in rules if rule.option in variables and rule.subject in variables %}
IF {{ rule.option }} IS NOT NULL AND {{ rule.subject }}
{%- if rule.bounds %} NOT BETWEEN {{ rule.bounds[0] }} AND {{ rule.bounds[1] }}
{%- elif rule.choices %} NOT IN ({{ rule.choices | map("literal") | join(", ") }})
{%- else %} IS NOT NULL
{%- endif %} THEN
    RAISE invalid_parameter_value USING MESSAGE = format({{ rule.message | literal }}, {{ rule.subject }});
END IF;
{% endfor %}
{% endmacro %}
