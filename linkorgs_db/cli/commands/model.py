"""`linkorgs model`"""

from argparse import Namespace
from typing import Any

from linkorgs_db.cli.arguments import add_database
from linkorgs_db.progress import report


def add_to(commands: Any) -> None:
    parser = commands.add_parser("model", help="list a database's models, or switch to one")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    listing = actions.add_parser("list", help="show the stored models")
    add_database(listing, required=True)
    listing.set_defaults(run=run_list)

    use = actions.add_parser("use", help="make a model the active one")
    use.add_argument("model", metavar="MODEL", help="`bundled`, a stored name or version, or a model folder")
    add_database(use, required=True)
    use.set_defaults(run=run_use)


def run_list(options: Namespace) -> None:
    from linkorgs_db.cli.printing import print_rows
    from linkorgs_db.engines import open_database
    from linkorgs_db.model.store import stored_models

    with open_database(options.db, read_only=True) as database:
        print_rows(stored_models(database))


def run_use(options: Namespace) -> None:
    from linkorgs_db.engines import open_database
    from linkorgs_db.model import store

    with open_database(options.db) as database:
        model, name = store.find(database, options.model)
        store.use(database, model, name)
    report(f"Using model {name}, version {model.version}.")
