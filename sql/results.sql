{#- The columns that the table functions return, and the order of their rows. -#}
{% set LINK_COLUMNS = "left_name, right_name, block, probability, confidence, distance, reason" %}
{% set LINK_TYPES = "left_name text, right_name text, block text, probability float8, confidence float8, distance float8, reason text" %}
{% set LINK_ORDER = "ORDER BY left_name, block, confidence DESC, distance, right_name" %}

{% set GROUP_TYPES = "name text, block text, group_id bigint, canonical_name text" %}
{% set GROUP_ORDER = "ORDER BY group_id, name, block" %}

{% set CLUSTER_COLUMNS = "cluster_id, canonical_name, url, probability" %}
{% set CLUSTER_TYPES = "cluster_id bigint, canonical_name text, url text, probability float8" %}
{% set CLUSTER_ORDER = "ORDER BY probability DESC, cluster_id" %}
