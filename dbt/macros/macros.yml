version: 2

macros:
  - name: match
    description: The probability that two SQL expressions name one organization.
  - name: join
    description: >
      A table of links between the names in two columns: left_name, right_name, block, probability,
      confidence, distance and reason. Further keywords are the options of linkorgs_join.
  - name: saved_link
    description: >
      The same table as linkorgs.join, from a saved link that each run refreshes. `name` names the link;
      by default it is <schema>__<model>.
  - name: dedupe
    description: >
      A table of name, block, group_id and canonical_name for the names in one column. Further keywords
      are the options of linkorgs_dedupe.
