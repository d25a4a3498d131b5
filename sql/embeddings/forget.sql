{% from "embeddings/_rows.sql" import listed, own, stored_by %}
-- An n-gram encoder's vectors are quick to make again, so those of other models go. A heavy encoder's stay.
DELETE FROM linkorgs.embeddings AS e
WHERE {{ stored_by(role) }} AND encoder <> {{ encoder | literal }} AND encoder IN (SELECT version FROM linkorgs.models);

{% set is_listed %}EXISTS (SELECT 1 FROM ({{ listed(table, column) }}) AS given WHERE given.name = e.name){% endset %}
{% if recompute %}
DELETE FROM linkorgs.embeddings AS e WHERE {{ own(encoder, role) }} AND {{ is_listed }};
{% endif %}
{% if not role %}
-- Aliases that were unloaded.
DELETE FROM linkorgs.embeddings AS e WHERE {{ stored_by(role) }} AND NOT {{ is_listed }};
{% endif %}
