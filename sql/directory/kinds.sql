{# The kinds of alias, strongest first, with the weight of each as evidence of who is meant. #}
{% set kind_weights = {
    "name": 1, "translation": 1, "alias": 0.75, "short": 0.75,
    "reading": 0.5, "former": 0.25, "acronym": 0.25, "ticker": 0.25,
} %}
{% set kind_list = "[" ~ kind_weights | map("literal") | join(", ") ~ "]" %}

{# From 1 for the strongest; NULL for an unknown kind. #}
{% macro kind_rank(kind) %}list_position({{ kind_list }}, {{ kind }}){% endmacro %}
{% macro ranked_kind(rank) %}{{ kind_list }}[{{ rank }}]{% endmacro %}
{% macro kind_weight(rank) %}({{ kind_weights.values() | list }}::float8[])[{{ rank }}]{% endmacro %}

{# Whether an alias of this rank says who is meant. Tickers, acronyms and former names pass between owners. #}
{% macro identifies(rank) %}{{ rank }} <= {{ kind_rank("'short'") }}{% endmacro %}
