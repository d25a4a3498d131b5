{# Bytewise on Postgres, so that ties break as they do in a join. #}
{% set text = 'text COLLATE "C"' if engine == "postgres" else "text" %}

CREATE TABLE linkorgs.overrides (
    left_name text NOT NULL,
    right_name text NOT NULL,
    block text,
    accepted boolean NOT NULL,
    author text NOT NULL DEFAULT current_user,
    decided_at timestamptz NOT NULL DEFAULT now(),
    owner text NOT NULL DEFAULT current_user,
    shared_with text
);

CREATE TABLE linkorgs.links (
    name text PRIMARY KEY CONSTRAINT link_name_is_a_short_lower_case_word CHECK (name ~ '^[a-z][a-z0-9_]{0,57}$'),
    left_table text NOT NULL,
    left_column text NOT NULL,
    right_table text NOT NULL,
    right_column text NOT NULL,
    left_block text,
    right_block text,
    left_url text,
    right_url text,
    keep text NOT NULL DEFAULT 'best',
    min_confidence float8,
    match_share float8,
    sources text[],
    algorithm text NOT NULL DEFAULT 'combined',
    measure text,
    q integer,
    max_distance float8,
    max_network_distance float8,
    matches_per_name float8,
    owner text NOT NULL DEFAULT current_user,
    -- What the last refresh saw.
    refreshed_at timestamptz,
    model_version text,
    directory_version text,
    release text,
    scoring_digest text,
    ranking_digest text,
    left_digest text,
    right_digest text,
    overrides_digest text,
    right_count bigint,
    searched boolean,
    CONSTRAINT blocks_and_urls_are_on_both_sides_or_neither
        CHECK ((left_block IS NULL) = (right_block IS NULL) AND (left_url IS NULL) = (right_url IS NULL)),
    CONSTRAINT urls_need_the_combined_algorithm CHECK (left_url IS NULL OR algorithm = 'combined')
);

-- A row per left name and block. `digest` stands for the name's rows and overrides when it was scored.
CREATE TABLE linkorgs.saved_names (
    link text NOT NULL,
    left_id bigint NOT NULL,
    name {{ text }} NOT NULL,
    block {{ text }} NOT NULL,
    is_named boolean NOT NULL,
    digest text NOT NULL
);

CREATE TABLE linkorgs.saved_scores (
    link text NOT NULL,
    left_id bigint NOT NULL,
    block {{ text }} NOT NULL,
    right_id bigint NOT NULL,
    right_block {{ text }},
    right_core {{ text }},
    right_cluster bigint,
    crowding bigint,
    probability float8,
    evidence float8,
    reason text,
    right_name {{ text }} NOT NULL
);

-- The links, and with `matched` false the best candidate of each name that has none.
CREATE TABLE linkorgs.saved_matches (
    link text NOT NULL,
    left_id bigint NOT NULL,
    left_name text NOT NULL,
    right_name text NOT NULL,
    block text,
    probability float8,
    confidence float8,
    distance float8,
    reason text,
    matched boolean NOT NULL
);

-- The keys of a large right side, as Parquet files cut into parts. Only the client reads them.
CREATE TABLE linkorgs.saved_keys (
    link text NOT NULL,
    file_name text NOT NULL,
    part integer NOT NULL,
    content bytea NOT NULL
);

{% if engine == "postgres" %}
{% set my_roles = "SELECT rolname::text FROM pg_catalog.pg_roles WHERE pg_catalog.pg_has_role(oid, 'USAGE')" %}
CREATE INDEX ON linkorgs.saved_names (link);
CREATE INDEX ON linkorgs.saved_scores (link);
CREATE INDEX ON linkorgs.saved_matches (link);
ALTER TABLE linkorgs.saved_keys ALTER content SET STORAGE EXTERNAL;

-- A role that may INSERT into these two can own rows. That is the one privilege to grant; policies do the rest.
{% for table in ["overrides", "links"] %}
ALTER TABLE linkorgs.{{ table }} ENABLE ROW LEVEL SECURITY;
GRANT SELECT, UPDATE, DELETE ON linkorgs.{{ table }} TO PUBLIC;
CREATE POLICY owned ON linkorgs.{{ table }} USING (owner IN ({{ my_roles }}));
{% endfor %}
CREATE POLICY granted ON linkorgs.overrides FOR SELECT USING (shared_with = 'public' OR shared_with IN ({{ my_roles }}));
CREATE POLICY granted ON linkorgs.links FOR SELECT USING (
    EXISTS (
        SELECT FROM pg_catalog.pg_class
        WHERE relnamespace = 'linkorgs'::regnamespace AND relname = ('link_' || links.name)::name
            AND pg_catalog.has_table_privilege(oid, 'SELECT')
    )
);

{% for table in ["saved_names", "saved_scores", "saved_matches", "saved_keys"] %}
ALTER TABLE linkorgs.{{ table }} ENABLE ROW LEVEL SECURITY;
GRANT SELECT, INSERT, DELETE ON linkorgs.{{ table }} TO PUBLIC;
CREATE POLICY owned ON linkorgs.{{ table }} USING (link IN (SELECT name FROM linkorgs.links WHERE owner IN ({{ my_roles }})));
{% if table != "saved_keys" %}
CREATE POLICY granted ON linkorgs.{{ table }} FOR SELECT USING (link IN (SELECT name FROM linkorgs.links));
{% endif %}
{% endfor %}
{% endif %}
