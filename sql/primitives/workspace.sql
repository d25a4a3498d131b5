{#- Where the private DuckDB of a Python process departs from duckdb.sql, because the UDFs of udfs/ are faster. -#}

{% set overrides = "overrides" %}

{% macro fold(text) %}linkorgs_fold(nfc_normalize({{ text }})){% endmacro %}
{% macro transliterate(text) %}linkorgs_transliterate({{ text }}){% endmacro %}

{#- Faster, at the price of memory that linkorgs_db/matcher/combined.py bounds. -#}
{% macro joined(text, order, condition="true") %}list_aggr(min_by({{ text }}, {{ order }}, 99999) FILTER ({{ condition }}), 'string_agg', ' '){% endmacro %}

{#- A vector is the number of a row in a NumPy store. A heavy encoder's vectors have a store of their own. -#}
{% macro vector_sum(vector) %}linkorgs_sum_vectors(list({{ vector }})){% endmacro %}
{% macro vector_length(vector) %}linkorgs_vector_length({{ vector }}){% endmacro %}
{% macro heavy_vector(name, encoder) %}linkorgs_heavy_vector({{ name }}){% endmacro %}
{% macro cosine(a, b, heavy=false) %}coalesce(linkorgs_{{ "heavy_" if heavy }}cosine({{ a }}, {{ b }}), 0){% endmacro %}

{% macro nearest(queries, others, count, heavy) %}
SELECT found.left_id, found.block, found.right_id
FROM (
    SELECT unnest(linkorgs_{{ "heavy_" if heavy }}nearest(queries, others, {{ count }})) AS found
    FROM (SELECT list({'id': id, 'block': block, 'vector': vector}) AS queries FROM {{ queries }}),
        (SELECT list({'id': id, 'block': block, 'vector': vector} ORDER BY id, block) AS others FROM {{ others }})
    WHERE queries IS NOT NULL AND others IS NOT NULL
)
{% endmacro %}

{% macro network(name, networks, input) %}linkorgs_network('{{ name }}', {{ input }}){% endmacro %}
