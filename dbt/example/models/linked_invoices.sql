select invoices.invoice, invoices.vendor, invoices.amount, companies.company_id, companies.name as company
from {{ ref('invoices') }} as invoices
left join {{ ref('vendor_links') }} as links on links.left_name = trim(invoices.vendor)
left join {{ ref('companies') }} as companies on companies.name = links.right_name
