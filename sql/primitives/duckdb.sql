{#- What DuckDB supplies to the shared templates. The linkorgs_* functions here are the UDFs of udfs/. -#}

{#- A named intermediate result. Tables, unlike CTEs, spill to disk and give the planner true sizes. -#}
{% macro step(name) %}
CREATE OR REPLACE TEMP TABLE {{ name }} AS
{{ caller() }};
{% endmacro %}

{#- A named query that is read once, and so need not be stored. -#}
{% macro stream(name) %}
CREATE OR REPLACE TEMP VIEW {{ name }} WITH (DEFER_BINDING) AS
{{ caller() }};
{% endmacro %}

{% set evaluate_once = "" %}

{% macro is_ascii(text) %}strlen({{ text }}) = length({{ text }}){% endmacro %}
{% macro bytewise(text) %}{{ text }}{% endmacro %}
{% macro as_stored(text) %}{{ text }}{% endmacro %}
{% macro lower_ascii(text) %}lower({{ text }}){% endmacro %}
{% macro fold(text) %}linkorgs_fold(nfc_normalize({{ text }})){% endmacro %}
{% macro transliterate(text) %}linkorgs_transliterate({{ text }}){% endmacro %}
{% macro replace_words(text) %}linkorgs_replace_words({{ text }}){% endmacro %}
{% macro matches(text, pattern) %}regexp_matches({{ text }}, {{ pattern }}){% endmacro %}

{#- Written plainly, this would hash the many rows that are tested, whose number the planner underestimates. -#}
{% macro is_among(value, query) %}coalesce({{ value }} IN ({{ query }}), false){% endmacro %}

{% macro name_id(name) %}('0x' || left(md5({{ name }}), 15))::bigint{% endmacro %}
{% macro key_hash(kind, text) %}hash({{ text }}, {{ kind }}){% endmacro %}
{% macro series(first, last) %}unnest(generate_series({{ first }}, {{ last }})){% endmacro %}
{% macro rounded(number, digits) %}round({{ number }}, {{ digits }}){% endmacro %}
{% macro json_object() %}json_object({{ varargs | join(", ") }}){% endmacro %}
{% macro json_list(value, order) %}to_json(list({{ value }} ORDER BY {{ order }})){% endmacro %}

{#- A vector is the number of a row in the workspace's vector store. -#}
{% macro vector_sum(vector) %}linkorgs_sum_vectors(list({{ vector }})){% endmacro %}
{% macro vector_length(vector) %}linkorgs_vector_length({{ vector }}){% endmacro %}
{#- A heavy encoder's vectors have a store of their own. -#}
{% macro heavy_vector(name, encoder) %}linkorgs_heavy_vector({{ name }}){% endmacro %}
{% macro cosine(a, b, heavy=false) %}coalesce(linkorgs_{{ "heavy_" if heavy }}cosine({{ a }}, {{ b }}), 0){% endmacro %}

{#- Rows of (left_id, block, right_id) that the UDF `function` finds. Both sides have (id, block, vector). -#}
{% macro search(function, queries, others, limit) %}
SELECT found.left_id, found.block, found.right_id
FROM (
    SELECT unnest(linkorgs_{{ function }}(queries, others, {{ limit }})) AS found
    FROM (SELECT list({'id': id, 'block': block, 'vector': vector}) AS queries FROM {{ queries }}),
        (SELECT list({'id': id, 'block': block, 'vector': vector} ORDER BY id, block) AS others FROM {{ others }})
    WHERE queries IS NOT NULL AND others IS NOT NULL
)
{% endmacro %}

{#- The `count` nearest of `others` to each of `queries`. -#}
{% macro nearest(queries, others, count, heavy=false) %}
{{ search("heavy_nearest" if heavy else "nearest", queries, others, count) }}
{% endmacro %}

{% macro network_input(numbers) %}{{ numbers }}{% endmacro %}
{% macro network(name, networks, input) %}linkorgs_network('{{ name }}', {{ input }}){% endmacro %}
