version: 2

models:
  - name: linked_invoices
    columns:
      - name: invoice
        data_tests: [unique]
      - name: company_id
        data_tests:
          - linkorgs.match_rate:
              arguments: {at_least: 0.6}
  - name: links_within_country
    columns:
      - name: right_name
        data_tests:
          - linkorgs.unique_link:
              arguments: {within: [block]}
