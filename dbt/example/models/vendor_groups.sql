select name, group_id, canonical_name
from {{ linkorgs.dedupe(ref('vendors'), 'vendor') }} as groups
