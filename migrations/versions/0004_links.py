"""Overrides, and saved links with their stored scores."""

from linkorgs_db.migrations.steps import run_template

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    run_template("tables/0004_links.sql")
