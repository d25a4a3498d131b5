-- A source has no parents, so this says which model refreshes it.
-- depends_on: {{ ref('vendor_links') }}
select left_name as vendor, best_candidate
from {{ source('linkorgs', 'unmatched') }}
where link = '{{ target.schema }}__vendor_links'
