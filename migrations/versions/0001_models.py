"""The stored models, the active model's tables, and the state."""

from linkorgs_db.migrations.steps import run_template

revision = "0001"
down_revision = None


def upgrade() -> None:
    run_template("tables/0001_models.sql")
