{% from "results.sql" import LINK_ORDER %}
SELECT * FROM links {{ LINK_ORDER }}
