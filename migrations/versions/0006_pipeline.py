"""The lexicon by words, and which bundled sources a database has been offered."""

from linkorgs_db.migrations.steps import run_template

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    run_template("tables/0006_pipeline.sql")
