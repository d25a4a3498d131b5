-- Unit vectors by `linkorgs embed`. `encoder` is a heavy encoder's identity, or else the model's version.
CREATE TABLE linkorgs.embeddings (
    encoder text NOT NULL,
    name text NOT NULL,
    -- Encoders differ in their dimensions, so the type leaves them open.
    vector {{ vector_schema ~ ".vector" if engine == "postgres" else "float[]" }} NOT NULL,
    -- NULL for the directory's aliases. Otherwise the quoted name of the role that stored it, or 'duckdb'.
    stored_by text
);

{% if engine == "postgres" %}
-- A hash index, because a long name can exceed the size of a B-tree entry.
CREATE INDEX embeddings_name ON linkorgs.embeddings USING hash (name);

-- A new name takes some sixty look-ups in the model, and a hash index makes them quicker than the keys' B-trees do.
{% for table, key in [("folds", "character"), ("lexicon", "word"), ("words", "word"), ("grams", "gram")] %}
CREATE INDEX {{ table }}_hashed ON linkorgs.{{ table }} USING hash ("{{ key }}");
{% endfor %}

-- The columns that `linkorgs_prepare` has seen. Names, unlike oids, outlive a table that is made anew.
-- Their profiles and keys are a cache whose shape follows the model: see postgres/10_store.sql.
CREATE TABLE linkorgs.prepared_columns (
    column_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_table text NOT NULL,
    source_column text NOT NULL,
    stored_by text NOT NULL DEFAULT quote_ident(current_user),
    directory_version text,
    names bigint,
    prepared_at timestamptz,
    -- Where the table's rows ended when every name was stored. NULL for a view, or until then.
    file_node oid,
    last_row tid,
    CONSTRAINT one_for_a_role UNIQUE (source_table, source_column, stored_by)
);

-- One table of a join: its distinct rows, as parallel arrays, and the id of its prepared column.
CREATE TYPE linkorgs.side AS (names text[], blocks text[], urls text[], prepared integer);

-- Names are as private as the table that they came from. The policies do not bind the owner of these
-- tables, whose pg_dump would otherwise fail.
{% set held = "pg_has_role(to_regrole(stored_by), 'USAGE')" %}
ALTER TABLE linkorgs.embeddings ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON linkorgs.embeddings USING ({{ held }});
CREATE POLICY directory ON linkorgs.embeddings FOR SELECT USING (stored_by IS NULL);
ALTER TABLE linkorgs.prepared_columns ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON linkorgs.prepared_columns USING ({{ held }});
-- INSERT is the one privilege left to grant, to a role that may store profiles.
GRANT SELECT, UPDATE, DELETE ON linkorgs.prepared_columns TO PUBLIC;
{% endif %}
