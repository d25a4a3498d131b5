{% from "schema/_public_functions.sql" import mark, public_functions %}
-- Mark the functions just written, and drop those that only an earlier release wrote:
-- an old signature beside the new one would make calls ambiguous.
DO $$
DECLARE
    entry record;
BEGIN
    FOR entry IN {{ public_functions() }} LOOP
        IF entry.just_written THEN
            EXECUTE format('COMMENT ON FUNCTION %s IS %L', entry.signature, '{{ mark }}');
        ELSIF entry.marked THEN
            EXECUTE format('DROP FUNCTION %s', entry.signature);
        END IF;
    END LOOP;
END
$$
