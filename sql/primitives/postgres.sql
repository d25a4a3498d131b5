{#- What Postgres supplies to the shared templates, from its own functions and pgvector. -#}

{#- A named intermediate result: one CTE of a single statement, which a read-only transaction allows. -#}
{% macro step(name) %}
{{ name }} AS MATERIALIZED (
{{ caller() }}
),
{% endmacro %}

{#- A named query that is read once, and so need not be stored. -#}
{% macro stream(name) %}
{{ name }} AS NOT MATERIALIZED (
{{ caller() }}
),
{% endmacro %}

{#- Ends a subquery whose expressions the planner would otherwise copy into each use. -#}
{% set evaluate_once = "OFFSET 0" %}

{% macro is_ascii(text) %}octet_length({{ text }}) = length({{ text }}){% endmacro %}
{% macro bytewise(text) %}({{ text }} COLLATE "C"){% endmacro %}
{#- In the collation of the model's tables, without which their indexes go unused. -#}
{% macro as_stored(text) %}(({{ text }}) COLLATE "default"){% endmacro %}
{% macro lower_ascii(text) %}lower({{ text }} COLLATE "C"){% endmacro %}

{% macro _by_character(text, column) -%}
(array_to_string(ARRAY(
    SELECT CASE WHEN octet_length(letter) = 1 THEN letter
        ELSE coalesce((SELECT f.{{ column }} FROM linkorgs.folds AS f WHERE f.character = letter COLLATE "default"), letter) END
    FROM unnest(string_to_array({{ text }}, NULL)) AS letter
), '') COLLATE "C")
{%- endmacro %}
{% macro fold(text) %}lower({{ _by_character("normalize(" ~ text ~ ", NFC)", "folded") }}){% endmacro %}
{% macro transliterate(text) %}{{ _by_character(text, "latin") }}{% endmacro %}
{% macro replace_words(text) -%}
(array_to_string(ARRAY(
    SELECT coalesce((SELECT l.replacement FROM linkorgs.lexicon AS l WHERE l.word = token COLLATE "default"), token)
    FROM unnest(array_remove(string_to_array({{ text }}, ' '), '')) AS token
), ' ') COLLATE "C")
{%- endmacro %}
{% macro matches(text, pattern) %}({{ text }} ~ {{ pattern }}){% endmacro %}

{% macro is_among(value, query) %}{{ value }} IN ({{ query }}){% endmacro %}

{% macro name_id(name) %}('x' || left(md5({{ name }}), 15))::bit(60)::bigint{% endmacro %}
{% macro key_hash(kind, text) %}hashtextextended({{ text }}, {{ kind }}){% endmacro %}
{% macro series(first, last) %}generate_series({{ first }}, {{ last }}){% endmacro %}
{% macro rounded(number, digits) %}(round(({{ number }})::float8 * 1e{{ digits }}::float8) / 1e{{ digits }}::float8){% endmacro %}
{% macro json_object() %}json_build_object({{ varargs | join(", ") }}){% endmacro %}
{% macro json_list(value, order) %}json_agg({{ value }} ORDER BY {{ order }}){% endmacro %}

{% macro vector_sum(vector) %}{{ vector_schema }}.sum({{ vector }}){% endmacro %}
{% macro vector_length(vector) %}{{ vector_schema }}.vector_norm({{ vector }}){% endmacro %}
{% macro heavy_vector(name, encoder) %}linkorgs.stored_vector({{ as_stored(name) }}, {{ encoder | literal }}){% endmacro %}
{% macro cosine(a, b, heavy=false) %}coalesce(1 - nullif({{ vector_schema }}.cosine_distance({{ a }}, {{ b }}), 'NaN'), 0){% endmacro %}

{#- Rows of (left_id, block, right_id): the `count` nearest of `others` to each of `queries`. Both have (id, block, vector). -#}
{% macro nearest(queries, others, count, heavy=false) %}
SELECT query.id AS left_id, query.block, found.id AS right_id
FROM {{ queries }} AS query, LATERAL (
    SELECT other.id FROM {{ others }} AS other
    WHERE query.block = '' OR other.block IN (query.block, '')
    ORDER BY {{ vector_schema }}.cosine_distance(query.vector, other.vector), other.id
    LIMIT {{ count }}
) AS found
{% endmacro %}

{% macro network_input(numbers) %}({{ numbers }})::{{ vector_schema }}.vector{% endmacro %}
{% macro network(name, networks, input) %}linkorgs.{{ (name ~ "_network") | identifier }}({{ input }}){% endmacro %}
