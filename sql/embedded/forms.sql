{#- Defines `forms` for the distinct names of the table `source`. -#}
{% from "matching/normalize.sql" import forms %}
{% set names %}(SELECT {{ primitives.name_id("name") }} AS id, name FROM (SELECT DISTINCT name FROM {{ source }} WHERE name IS NOT NULL)){% endset %}
{% call primitives.step("forms") %}{{ forms(names, settings.rules) }}{% endcall %}
