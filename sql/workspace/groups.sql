{% from "results.sql" import GROUP_ORDER %}
SELECT * FROM groups {{ GROUP_ORDER }}
