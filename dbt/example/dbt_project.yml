name: linkorgs_example
profile: linkorgs_example

flags:
  send_anonymous_usage_stats: false

models:
  linkorgs_example:
    +materialized: table
