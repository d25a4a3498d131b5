{#- Step 5: the mix. A small network, stored in the model, turns a pair's signals into log-odds. -#}

{#- What no mix may overrule. Names that differ only in case, punctuation or known abbreviations match.
    So do two that the directory lists together as they stand, which is how users teach it; a ticker or
    an acronym is trusted less, and a former name is left to the mix. -#}
{% macro lowest_log_odds() -%}
{% set listed = "(same_cluster * same_cluster * (0.97 - 0.3 * cluster_by_acronym))" %}
CASE WHEN same_name = 1 THEN 3
    WHEN same_cluster > 0.5 AND cluster_by_looser_key = 0 AND cluster_by_former_name = 0 THEN ln({{ listed }} / (1 - {{ listed }}))
    ELSE -30 END
{%- endmacro %}

{% macro sigmoid(log_odds) -%}
(1 / (1 + exp(-least(greatest(CAST({{ log_odds }} AS float8), -30), 30))))
{%- endmacro %}

{% macro signal_array(settings) -%}
ARRAY[{% for name in settings.signals %}CAST({{ name }} AS float8){{ ", " if not loop.last }}{% endfor %}]
{%- endmacro %}

{#- The plainest true account of why two names were linked. -#}
{% macro reason() -%}
CASE
    WHEN same_name = 1 THEN 'same name'
    WHEN same_core = 1 THEN 'same name, but for legal form or spacing'
    WHEN is_a_part = 1 THEN 'one name is a part of the other'
    WHEN short_shared > 0.999 AND long_shared > 0.999 THEN 'same words'
    WHEN same_cluster > 0.3 AND long_covered < 0.75 THEN 'directory'
    WHEN acronym > 0 THEN 'acronym'
    WHEN other_script = 1 THEN 'translation or transliteration'
    WHEN short_missing = 0 AND long_missing = 0 THEN 'spelling or abbreviation'
    WHEN short_missing = 0 THEN 'one name holds the other'
    WHEN short_covered > 0.4 THEN 'shared words'
    ELSE 'embedding'
END
{%- endmacro %}

{#- Defines `probabilities` (left_id, right_id, log_odds, probability, reason) from `signals`.
    A pair that is not there is unrelated: its probability is 0. -#}
{% macro probabilities(settings, pairs="pairs") %}
{% call primitives.step("static_probabilities" if settings.heavy_encoder is defined else "probabilities") %}
SELECT left_id, right_id, log_odds, {{ primitives.rounded(sigmoid("log_odds"), 6) }} AS probability, reason
FROM (
    {% set mixed = primitives.network("match", settings.networks, "inputs") %}
    SELECT left_id, right_id, reason, {{ primitives.rounded("greatest(" ~ mixed ~ ", lowest)", 4) }} AS log_odds
    FROM (
        SELECT left_id, right_id, {{ primitives.network_input(signal_array(settings)) }} AS inputs,
            {{ lowest_log_odds() }} AS lowest, {{ reason() }} AS reason
        FROM signals {{ primitives.evaluate_once }}
    ) AS gathered {{ primitives.evaluate_once }}
) AS mixed
{% endcall %}
{% if settings.heavy_encoder is defined %}
{% from "matching/heavy.sql" import heavy_probabilities %}
{{ heavy_probabilities(pairs, settings) }}
{% endif %}
{% endmacro %}
