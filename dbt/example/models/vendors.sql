-- The upstream model that the others link.
select distinct trim(vendor) as vendor, country
from {{ ref('invoices') }}
