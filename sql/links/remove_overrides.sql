{#- Deletes this role's decisions on the pairs in `linkorgs_decisions`, either way round, and returns a row for each. -#}
{% from "matching/overrides.sql" import as_typed, both_ways %}
{% from "matching/sides.sql" import block_key %}
{% from "schema/_roles.sql" import is_own %}
DELETE FROM linkorgs.overrides AS old
WHERE {{ is_own("owner") }} AND (
    {{ as_typed("old.left_name") }},
    {{ as_typed("old.right_name") }},
    {{ block_key("old.block") }}
) IN (
    SELECT one, other, {{ block_key("given.block") }}
    FROM {{ both_ways("(SELECT *, 1 AS precedence FROM linkorgs_decisions) AS decided") }} AS given
)
RETURNING accepted
