"""What is stored about names: embeddings, and on Postgres the prepared columns."""

from linkorgs_db.migrations.steps import run_template

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    run_template("tables/0003_stored_names.sql")
