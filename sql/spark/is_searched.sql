{% from "matching/candidates.sql" import within_search_budget %}
SELECT {{ within_search_budget(left_count, right_count) }}
