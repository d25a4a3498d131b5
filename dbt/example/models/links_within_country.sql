-- A join that stores nothing between runs.
select *
from {{ linkorgs.join(
    ref('vendors'), 'vendor', ref('companies'), 'name',
    left_block='country', right_block='country', keep='one-to-one', min_confidence=0.7
) }} as links
