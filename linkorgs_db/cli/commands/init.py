"""`linkorgs init`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_database
from linkorgs_db.progress import report

ORDER = 30


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "init",
        help="set up a database, or upgrade it",
        description="Create schema linkorgs and the SQL functions, with the bundled model and directory. "
        "Safe to repeat: an upgrade keeps the stored model and data.",
    )
    add_database(parser, required=True)
    parser.add_argument(
        "--function-schema", metavar="SCHEMA", help="Postgres: where the functions go (default: public)"
    )
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from linkorgs_db.engines import open_database
    from linkorgs_db.schema.install import initialise
    from linkorgs_db.schema.state import require_state

    with open_database(options.db, create=True) as database:
        initialise(database, options.function_schema)
        state = require_state(database)
    report(f"Ready: model {state.model_version}, functions in schema {state.function_schema}.")
