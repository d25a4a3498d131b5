{% from "links/view.sql" import create_view, delete_rows %}
-- Gives each link its view. It runs as the installer, so that a link's owner needs no CREATE on the schema.
-- SELECT on that view is what shares a link, so its owner gets the right to pass it on.
CREATE OR REPLACE FUNCTION linkorgs.keep_link_view() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $function$
BEGIN
    IF TG_OP = 'DELETE' THEN
        {{ delete_rows("OLD.name") }}
        EXECUTE format('DROP VIEW IF EXISTS linkorgs.%I', 'link_' || OLD.name);
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        IF to_regclass(format('linkorgs.%I', 'link_' || NEW.name)) IS NOT NULL THEN
            RAISE EXCEPTION 'linkorgs.link_% exists already; choose another name for the link', NEW.name;
        END IF;
        {{ delete_rows("NEW.name") }}
        EXECUTE format({{ create_view("%I", "%L") | literal }}, 'link_' || NEW.name, NEW.name);
    ELSIF NEW.name <> OLD.name THEN
        RAISE EXCEPTION 'a link cannot be renamed; drop it and add it again';
    ELSIF NEW.owner = OLD.owner THEN
        RETURN NULL;
    ELSIF OLD.owner IN (SELECT rolname FROM pg_roles WHERE rolname <> current_user) THEN
        EXECUTE format('REVOKE SELECT ON linkorgs.%I FROM %I CASCADE', 'link_' || OLD.name, OLD.owner);
    END IF;
    EXECUTE format('GRANT SELECT ON linkorgs.%I TO %I WITH GRANT OPTION', 'link_' || NEW.name, NEW.owner);
    RETURN NULL;
END
$function$;

REVOKE EXECUTE ON FUNCTION linkorgs.keep_link_view FROM PUBLIC;

CREATE OR REPLACE TRIGGER keep_link_view AFTER INSERT OR DELETE OR UPDATE OF name, owner ON linkorgs.links
FOR EACH ROW EXECUTE FUNCTION linkorgs.keep_link_view();
