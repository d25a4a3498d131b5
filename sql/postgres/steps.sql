{% from "postgres/_shared.sql" import definition, each_step %}
{% call(query, arguments) each_step(settings) %}{{ definition(query, arguments) }}{% endcall %}
