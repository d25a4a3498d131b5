"""On Postgres, rows belong to a role and no longer to its name, and an override records its writer."""

from linkorgs_db.migrations.steps import run_template

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    run_template("tables/0005_roles.sql")
