{% from "links/changes.sql" import changes, name_digests, side_rows %}
SELECT changed
FROM ({{ changes(link | literal, "(%s)" % name_digests("(%s)" % side_rows(*left)), "(%s)" % side_rows(*right), release | literal) }}) AS changes
