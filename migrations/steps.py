"""What a revision can do."""

from alembic import context


def run_template(path: str) -> None:
    """Run sql/`path`, rendered for the database under migration."""
    database = context.config.attributes["database"]
    database.execute(database.render(path))
