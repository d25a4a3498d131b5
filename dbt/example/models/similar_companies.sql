-- Scores every pair, which suits small tables.
select a.name, b.name as similar_name
from {{ ref('companies') }} as a
join {{ ref('companies') }} as b on a.company_id < b.company_id and {{ linkorgs.match('a.name', 'b.name') }} > 0.1
