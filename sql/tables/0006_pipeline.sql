-- The lexicon has a row for each word of a replacement, with its kind. `init` fills it again from the model.
DELETE FROM linkorgs.lexicon;
{% if engine == "postgres" %}
ALTER TABLE linkorgs.lexicon DROP CONSTRAINT lexicon_pkey;
{% endif %}
ALTER TABLE linkorgs.lexicon ADD COLUMN "position" integer;
ALTER TABLE linkorgs.lexicon ADD COLUMN kind text;

ALTER TABLE linkorgs.saved_names DROP COLUMN is_named;

-- Which bundled directory the database has been brought up to, and every source that it has been offered.
-- One that was offered and is missing is one that the user unloaded.
CREATE TABLE linkorgs.bundled_directory (version text NOT NULL, sources text[] NOT NULL);
INSERT INTO linkorgs.bundled_directory
SELECT 'bundled-e1c1f832b494', ARRAY['fundref', 'nsi', 'sec'] FROM linkorgs.state WHERE directory_version IS NOT NULL;

-- Candidates and scores are found in another way, so every link is stale.
UPDATE linkorgs.links SET release = NULL;

{% if engine == "postgres" %}
DROP TYPE linkorgs.side CASCADE;
DROP TABLE IF EXISTS linkorgs.stored_keys, linkorgs.stored_profiles, linkorgs.profile_shape, linkorgs.word_shape, linkorgs.membership_shape CASCADE;
DROP FUNCTION IF EXISTS
    linkorgs.match_network, linkorgs.ranking_steps, linkorgs.find_prepared, linkorgs.quoted_column,
    linkorgs.at_most, linkorgs.score_pending, linkorgs.run_refresh;
{% endif %}
