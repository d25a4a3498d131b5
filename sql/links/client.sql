{#- A refresh's "start" or "finish", as the client runs it. Postgres has both installed. -#}
{% import "links/refresh.sql" as refresh %}
{% from "options.sql" import packed %}
{% if engine == "postgres" %}
SELECT linkorgs.{{ "start_refresh(%s, %s)" % (link | literal, release | literal) if part == "start" else "finish_refresh()" }}
{% elif part == "start" %}
{{ refresh.create_tables() }}
{{ refresh.copy("left", *left) }}
{{ refresh.copy("right", *right) }}
{{ refresh.start(link | literal, release | literal) }}
{% else %}
{{ refresh.finish(settings) | replace("(options)", "(%s)" % packed(options)) }}
{% endif %}
