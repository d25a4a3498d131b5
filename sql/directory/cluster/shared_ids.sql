{# Refuses an id that one source gives to entries that are kept apart: nothing says which is its owner.
   `kin` is (page, kin), where pages of one kin are joined without the help of any id. #}

CREATE OR REPLACE VIEW entry_kin AS FROM entries JOIN kin USING (page);

UPDATE bridges SET refused = true
WHERE rowid IN (
    SELECT bridge
    FROM (
        SELECT rowid AS bridge, source AS claimant, unnest([page, target]) AS page, unnest([target, page]) AS id
        FROM bridges
        WHERE is_id(evidence)
    ) AS claim
    JOIN entry_kin AS entry USING (page)
    JOIN kin AS of_id ON of_id.page = claim.id
    WINDOW claims AS (PARTITION BY claimant, of_id.kin, entry.source)
    QUALIFY min(entry.kin) OVER claims <> max(entry.kin) OVER claims
);
