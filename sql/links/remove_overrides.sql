{#- Deletes this role's decisions on the pairs in `linkorgs_decisions`, either way round, and returns a row for each.
    `linkorgs_blocks` (block, key) says how the block of each of them compares. -#}
{% from "matching/overrides.sql" import as_typed, both_ways %}
{% from "schema/_roles.sql" import is_own %}
DELETE FROM linkorgs.overrides AS old
WHERE {{ is_own("owner") }} AND (
    {{ as_typed("old.left_name") }},
    {{ as_typed("old.right_name") }},
    coalesce((SELECT key FROM linkorgs_blocks AS b WHERE b.block = old.block), '')
) IN (
    SELECT one, other, coalesce(b.key, '')
    FROM {{ both_ways("linkorgs_decisions") }} AS given LEFT JOIN linkorgs_blocks AS b ON b.block = given.block
)
RETURNING accepted
