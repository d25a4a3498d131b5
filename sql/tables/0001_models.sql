{# DuckDB joins these tables by hash, so an index would only slow down writing and opening the file. #}
{% set key = "PRIMARY KEY" if engine == "postgres" else "NOT NULL" %}

-- A version is the hash of a model's files.
CREATE TABLE linkorgs.models (
    version text PRIMARY KEY,
    name text NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE linkorgs.model_files (
    model_version text NOT NULL,
    file_name text NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (model_version, file_name)
);

-- One row. The versions change whenever answers may, so anything cached is keyed on them.
CREATE TABLE linkorgs.state (
    model_version text,
    directory_version text,
    function_schema text NOT NULL
);
INSERT INTO linkorgs.state (function_schema) VALUES ('{{ "public" if engine == "postgres" else "main" }}');

-- The active model, spread out for SQL to read.
CREATE TABLE linkorgs.folds (
    "character" text {{ key }},
    folded text,
    latin text
);

CREATE TABLE linkorgs.lexicon (
    word text {{ key }},
    replacement text
);

CREATE TABLE linkorgs.words (
    word text {{ key }},
    rarity integer,
    droppability integer,
    kind integer,
    concept text
);

CREATE TABLE linkorgs.grams (
    gram text {{ key }},
    vector {{ vector_schema ~ ".vector" if engine == "postgres" else "tinyint[]" }} NOT NULL
);
