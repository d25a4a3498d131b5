{#- A name's profile as one row, to be stored or handed from function to function. -#}
{% from "matching/join.sql" import described %}
{% from "matching/profile.sql" import profile %}

{#- The steps that scoring reads, each with the table that has its row type and the column that holds its rows. -#}
{% set PARTS = [
    ("profiles", "linkorgs.profile_shape", "profile"),
    ("profile_words", "linkorgs.word_shape", "words"),
    ("memberships", "linkorgs.membership_shape", "memberships"),
] %}

{#- Whether the caller is the role that stored a row, or a member of it. -#}
{% macro is_held(row) %}pg_has_role(to_regrole({{ row }}.stored_by), 'USAGE'){% endmacro %}

{% macro is_current(row) %}{{ row }}.directory_version = (SELECT directory_version FROM linkorgs.state){% endmacro %}

{#- From `names` (id, name), defines `forms` and the steps in PARTS. -#}
{% macro profiled(names, settings) %}
{{ described("", names, settings) }}
{{ profile("forms", "memberships") }}
{% endmacro %}

{#- The reverse: the rows of `step`, from the rows of `packed`. -#}
{% macro unpacked(step, packed) %}
{% for name, _, column in PARTS if name == step %}
{% if loop.first and step == "profiles" %}
SELECT (profile).* FROM {{ packed }} WHERE (profile).id IS NOT NULL
{% else %}
SELECT (part).* FROM (SELECT unnest({{ column }}) AS part FROM {{ packed }}) AS parts
{% endif %}
{% endfor %}
{% endmacro %}
