{% from "schema/_roles.sql" import role_of %}
SELECT l.name, l.left_table, l.left_column, l.right_table, l.right_column, l.algorithm, l.keep, l.match_share,
    (SELECT count(*) FROM linkorgs.saved_matches AS m WHERE m.link = l.name AND m.matched) AS matches,
    l.model_version, l.refreshed_at{{ ", %s AS owner" % role_of("l.owner") if engine == "postgres" }}
FROM linkorgs.links AS l
ORDER BY l.name
