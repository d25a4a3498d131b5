-- A saved link. Each run scores only the new vendors, and applies the latest overrides.
select *
from {{ linkorgs.saved_link(ref('vendors'), 'vendor', ref('companies'), 'name') }} as links
