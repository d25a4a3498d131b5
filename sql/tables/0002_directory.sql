-- What was loaded. Only `linkorgs load` and `linkorgs unload` write these tables, in bulk and one job
-- at a time, so the large ones carry no constraints: DuckDB would hold each in memory as an index.

CREATE TABLE linkorgs.sources (
    source text NOT NULL,
    loader text NOT NULL,
    origin text NOT NULL,
    licence text,
    alias_rows bigint NOT NULL,
    link_rows bigint NOT NULL,
    pair_rows bigint NOT NULL,
    rejected_rows bigint NOT NULL
);

CREATE TABLE linkorgs.aliases (alias_id bigint NOT NULL, alias text NOT NULL);

CREATE TABLE linkorgs.urls (url_id bigint NOT NULL, url text NOT NULL);

-- n(a, u) by source. `kind` is NULL where the source records a use of the alias and says no more.
CREATE TABLE linkorgs.alias_urls (
    source text NOT NULL,
    alias_id bigint NOT NULL,
    url_id bigint NOT NULL,
    count float8 NOT NULL,
    kind text
);

-- `relation` is 'same_as' or 'website'.
CREATE TABLE linkorgs.url_links (
    source text NOT NULL,
    url_id bigint NOT NULL,
    target_id bigint NOT NULL,
    relation text NOT NULL
);

CREATE TABLE linkorgs.labelled_pairs (
    source text NOT NULL,
    left_name text NOT NULL,
    right_name text NOT NULL,
    probability float8 NOT NULL
);

-- What `linkorgs cluster` derives.

CREATE TABLE linkorgs.clusterings (
    method text NOT NULL,
    options text NOT NULL,
    next_cluster_id bigint NOT NULL,
    stale boolean NOT NULL
);

INSERT INTO linkorgs.clusterings
VALUES ('markov', '{"expansion": 2, "inflation": 2.0}', 1, false), ('bipartite', '{}', 1, false);

CREATE TABLE linkorgs.clusters (
    method text NOT NULL,
    alias_id bigint NOT NULL,
    cluster_id bigint NOT NULL,
    probability float8 NOT NULL
);

CREATE TABLE linkorgs.cluster_urls (method text NOT NULL, url_id bigint NOT NULL, cluster_id bigint NOT NULL);

CREATE TABLE linkorgs.cluster_names (
    method text NOT NULL,
    cluster_id bigint NOT NULL,
    canonical_name text NOT NULL,
    url text NOT NULL
);

-- The Markov clusters as the default algorithm reads them. A part is what one source holds together
-- by itself, and a bridge joins two parts of a cluster: see directory/chosen_sources.sql.
CREATE TABLE linkorgs.directory_keys (
    key text NOT NULL,
    source text NOT NULL,
    cluster_id bigint NOT NULL,
    probability float8 NOT NULL,
    alias text NOT NULL,
    kind text NOT NULL,
    weight float8 NOT NULL,
    part integer NOT NULL
);

CREATE TABLE linkorgs.directory_bridges (
    cluster_id bigint NOT NULL,
    part integer NOT NULL,
    other_part integer NOT NULL,
    other_source text NOT NULL
);

{% if engine == "postgres" %}
ALTER TABLE linkorgs.sources ADD PRIMARY KEY (source);
ALTER TABLE linkorgs.aliases ADD PRIMARY KEY (alias_id);
ALTER TABLE linkorgs.urls ADD PRIMARY KEY (url_id);
ALTER TABLE linkorgs.clusterings ADD PRIMARY KEY (method);
ALTER TABLE linkorgs.cluster_names ADD PRIMARY KEY (cluster_id, method);
CREATE INDEX alias_urls_alias ON linkorgs.alias_urls (alias_id);
CREATE INDEX alias_urls_url ON linkorgs.alias_urls (url_id);
CREATE INDEX clusters_alias ON linkorgs.clusters (alias_id);
CREATE INDEX directory_bridges_cluster ON linkorgs.directory_bridges (cluster_id);
-- Hash indexes, because a long name can exceed the size of a B-tree entry.
CREATE INDEX aliases_alias ON linkorgs.aliases USING hash (alias);
CREATE INDEX directory_keys_key ON linkorgs.directory_keys USING hash (key);
{% endif %}
