{% from "matching/confidence.sql" import estimated_share %}
SELECT {{ estimated_share("all_scores", left_count) }} AS share
