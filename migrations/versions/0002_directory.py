"""The directory: sources, their aliases and URLs, and the clusters made from them."""

from linkorgs_db.migrations.steps import run_template

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    run_template("tables/0002_directory.sql")
