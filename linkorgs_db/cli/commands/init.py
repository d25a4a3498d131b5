"""`linkorgs init`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_command, open_db
from linkorgs_db.progress import report


def add_to(commands: Any) -> None:
    more = "Safe to repeat: an upgrade keeps your own models and data."
    parser = add_command(commands, "init", run, "set up a database, or upgrade it", more)
    parser.add_argument(
        "--function-schema", metavar="SCHEMA", help="Postgres: where the functions go (default: public)"
    )


def run(options: Namespace) -> None:
    from linkorgs_db.engines.state import require_state
    from linkorgs_db.installation.install import initialise

    with open_db(options, create=True) as database:
        news = initialise(database, options.function_schema)
        state = require_state(database)
    report(
        "\n".join(
            [*news, f"Ready: model {state.model_version}, functions in schema {state.function_schema}."]
        )
    )
