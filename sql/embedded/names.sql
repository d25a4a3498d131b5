{#- One `result` about the names in `given` (position, name). -#}
{% from "matching/blocks.sql" import block_key %}
{% from "matching/embedding.sql" import name_vectors, tokens %}
{% from "matching/explain.sql" import resolutions %}
{% from "matching/lookup.sql" import lookup_keys, memberships %}
{% if result == "block_key" %}
SELECT {{ block_key("name") }} AS result FROM given ORDER BY position
{% else %}
{% with source = "given" %}{% include "embedded/forms.sql" %}{% endwith %}
{% if result == "core" %}
SELECT f.core AS result FROM given LEFT JOIN forms AS f USING (name) ORDER BY position
{% elif result == "vector" and settings.heavy_encoder is defined %}
SELECT {{ primitives.heavy_vector("f.name", settings.heavy_encoder.identity) }} AS result
FROM given LEFT JOIN forms AS f ON f.name = given.name AND f.core <> '' ORDER BY position
{% elif result == "vector" %}
{% call primitives.step("tokens") %}{{ tokens("forms") }}{% endcall %}
SELECT v.vector AS result
FROM given LEFT JOIN forms AS f USING (name) LEFT JOIN ({{ name_vectors("tokens") }}) AS v USING (id)
ORDER BY position
{% elif result == "lookup_keys" %}
SELECT f.name, k.key, k.looseness FROM ({{ lookup_keys("forms", settings.rules) }}) AS k JOIN forms AS f USING (id)
{% elif result == "resolutions" %}
{% call primitives.step("memberships") %}{{ memberships("forms", settings.rules) }}{% endcall %}
{{ resolutions() }}
{% endif %}
{% endif %}
